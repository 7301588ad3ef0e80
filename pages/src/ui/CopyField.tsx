import { useRef, useState } from "preact/hooks";
import { announce } from "./announcer.ts";
import { Button } from "./Button.tsx";

/** With `prose`, `value` is shown in the body font instead of monospace. */
export function CopyField({ label, value, prose }: { label: string; value: string; prose?: boolean }) {
  const codeElement = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const copy = async () => {
    // The selection is a fallback for when clipboard access is denied.
    if (codeElement.current) getSelection()?.selectAllChildren(codeElement.current);
    await navigator.clipboard.writeText(value);
    setCopied(value);
    announce("Copied", { urgent: true });
  };
  return (
    <figure class="copy-field" aria-label={label}>
      <figcaption class="label">{label}</figcaption>
      <div>
        <Button
          size="small"
          icon={copied === value ? "check" : "copy"}
          aria-label={`Copy: ${label}`}
          onClick={() =>
            copy().catch(() => announce("Selected. Copy it with the keyboard.", { urgent: true }))
          }
        >
          {copied === value ? "Copied" : "Copy"}
        </Button>
        <code ref={codeElement} class={prose ? "prose" : "mono"}>
          {value}
        </code>
      </div>
    </figure>
  );
}
