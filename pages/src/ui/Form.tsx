import type { ComponentChildren } from "preact";
import { useAsyncTask } from "./async-hooks.ts";
import { Button } from "./Button.tsx";
import { useFormDraft } from "./draft-hooks.ts";
import { ErrorMessage } from "./States.tsx";

/** The first click's request can finish before the second click, which would then repeat it. */
const ignoreDoubleClick = (event: MouseEvent) => event.detail > 1 && event.preventDefault();

export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span class="label">
        {props.label} {props.hint && <span class="muted">{props.hint}</span>}
      </span>
      {props.children}
    </label>
  );
}

export interface FormValues {
  getText(name: string): string;
  getAll(name: string): string[];
}

interface Props {
  submitLabel: string;
  tone?: "plain" | "primary" | "danger";
  /** Renders the fields and the button on one line. */
  inline?: boolean;
  /** Does not reset the fields after a successful submit. */
  keepValues?: boolean;
  /** Keeps the input under this name, unique in the page, until it is submitted or cancelled. */
  draftName?: string;
  /** Passed to the submit button. */
  guarded?: boolean;
  onSubmit(values: FormValues): Promise<unknown>;
  /** Called after a successful submit. Also adds a Cancel button. */
  onClose?(): void;
  children?: ComponentChildren;
}

/** On failure, shows the error and keeps the input. On success, resets the fields. */
export function Form({
  submitLabel,
  tone = "primary",
  inline,
  keepValues,
  draftName,
  guarded,
  onSubmit,
  onClose,
  children,
}: Props) {
  const task = useAsyncTask();
  const draft = useFormDraft(draftName);
  const submit = (form: HTMLFormElement) =>
    task.run(async () => {
      const data = new FormData(form);
      const getAll = (name: string) => data.getAll(name).map(String);
      await onSubmit({ getAll, getText: (name) => getAll(name)[0]?.trim() ?? "" });
      if (!keepValues) {
        draft.clear();
        form.reset();
      }
      onClose?.();
    });
  const cancel = () => {
    draft.clear();
    onClose?.();
  };
  return (
    <form
      ref={draft.ref}
      onInput={draft.handleInput}
      class={inline ? "form-inline" : "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        if (!task.busy) submit(event.currentTarget);
      }}
    >
      {children}
      <div class="row">
        <Button onClick={ignoreDoubleClick} type="submit" guarded={guarded} tone={tone} busy={task.busy}>
          {submitLabel}
        </Button>
        {onClose && (
          <Button tone="quiet" onClick={cancel}>
            Cancel
          </Button>
        )}
      </div>
      <ErrorMessage error={task.error} />
    </form>
  );
}

/** A `ref` callback that focuses the element. */
export function focusOnMount(element: HTMLElement | null): void {
  element?.focus();
}
