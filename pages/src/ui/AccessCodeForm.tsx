import { Field, Form, focusOnMount } from "./Form.tsx";

interface Props {
  retry: boolean;
  onSubmit(code: string): Promise<void>;
}

export function AccessCodeForm({ retry, onSubmit }: Props) {
  return (
    <>
      <p role="alert">
        {retry ? "That code was not accepted." : "This deployment asks for a code."} You can get it from
        whoever runs this site.
      </p>
      <Form inline submitLabel="Continue" onSubmit={({ getText }) => onSubmit(getText("code"))}>
        <Field label="Access code">
          <input ref={focusOnMount} name="code" type="password" required autofocus pattern="[ -~]+" />
        </Field>
      </Form>
    </>
  );
}
