import { useEffect, useState } from "preact/hooks";

/** Returns whether a file is being dragged over the page. */
export function useFileDrop(onFile: (file?: File) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setDragging(type === "dragover");
        if (type === "drop") onFile(event.dataTransfer.files[0]);
      };
      addEventListener(type, listener, { signal: controller.signal });
    }
    return () => controller.abort();
  }, [onFile]);
  return dragging;
}
