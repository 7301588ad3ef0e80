import { useRef, useState } from "preact/hooks";

/** Tracks which one of several inline forms is open. Closing it returns focus to its button. */
export function useDisclosure<Name extends string>() {
  const [openName, setOpenName] = useState<Name | null>(null);
  const trigger = useRef<HTMLElement | null>(null);
  return {
    openName,
    close() {
      setOpenName(null);
      trigger.current?.focus();
    },
    getButtonProps: (name: Name) => ({
      "aria-expanded": openName === name,
      onClick(event: MouseEvent) {
        trigger.current = event.currentTarget as HTMLElement;
        setOpenName(openName === name ? null : name);
      },
    }),
  };
}
