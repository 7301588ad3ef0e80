import { useState } from "preact/hooks";
import { Icon } from "./Icon.tsx";

interface Props {
  label: string;
  hint?: string;
  accept: string;
  onFile(file: File): void;
}

/** The file input covers the whole drop zone, so the browser handles drops and keyboard access. */
export function FileDrop({ label, hint, accept, onFile }: Props) {
  const [dragging, setDragging] = useState(false);
  return (
    <label class={`file-drop ${dragging ? "dragging" : ""}`}>
      <Icon name="upload" />
      <strong>{label}</strong>
      {hint && <span class="muted small">{hint}</span>}
      <input
        type="file"
        accept={accept}
        onDragEnter={() => setDragging(true)}
        onDragLeave={() => setDragging(false)}
        onDrop={() => setDragging(false)}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) onFile(file);
          // Resetting the value lets the same file be selected again after it is edited.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
