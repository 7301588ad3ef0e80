import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { loadDraft, storeDraft } from "../client/drafts.ts";

type FormField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
/** The values of the fields that the user has edited, by field name. */
type FormDraft = Record<string, string[]>;

/** Like `useState`, but the value is stored as the draft `name`. */
export function useDraft<T>(name: string, defaultValue: T): [T, (value: T | undefined) => void] {
  const [value, setValue] = useState(() => loadDraft<T>(name));
  const update = (next: T | undefined) => {
    storeDraft(name, next);
    setValue(next);
  };
  return [value ?? defaultValue, update];
}

/** Stores a form's named fields as the draft `name`, and restores each field when it appears. */
export function useFormDraft(name: string | undefined) {
  const ref = useRef<HTMLFormElement>(null);
  const [restored] = useState(() => new WeakSet<FormField>());
  useLayoutEffect(() => {
    const draft = name && loadDraft<FormDraft>(name);
    if (!draft || !ref.current) return;
    const fields = ([...ref.current.elements] as FormField[]).filter(
      (field) => draft[field.name] && !restored.has(field),
    );
    for (const field of fields) restoreField(field, draft[field.name] ?? []);
    // Lets components that track a field's value catch up.
    for (const field of fields) field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const handleInput = ({ target }: Event) => {
    const field = target as FormField;
    if (!name || !field.name || !ref.current) return;
    restored.add(field);
    storeDraft(name, {
      ...loadDraft<FormDraft>(name),
      [field.name]: new FormData(ref.current).getAll(field.name),
    });
  };
  return { ref, handleInput, clear: () => name && storeDraft(name, undefined) };
}

function restoreField(field: FormField, values: string[]): void {
  const [value = ""] = values;
  if (field.type === "checkbox" || field.type === "radio")
    Object.assign(field, { checked: values.includes(field.value) });
  else if (!("options" in field) || [...field.options].some((option) => option.value === value))
    field.value = value;
}
