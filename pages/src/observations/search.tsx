/** The position of `search` in `text`, ignoring case and surrounding whitespace, or -1. */
export const findMatch = (text: string, search: string) =>
  text.toLowerCase().indexOf(search.trim().toLowerCase());
export const matchesSearch = (text: string, search: string) => findMatch(text, search) >= 0;

interface Props {
  label: string;
  placeholder?: string;
  maxLength?: number;
  value: string;
  onChange(value: string): void;
}

export function SearchInput({ label, placeholder = "Search", maxLength, value, onChange }: Props) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      maxLength={maxLength}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
