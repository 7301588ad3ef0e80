const THEME_KEY = "countersign.theme";
const { dataset } = document.documentElement;

export function restoreTheme(): void {
  const stored = localStorage.getItem(THEME_KEY);
  if (stored) dataset.theme = stored;
}

export function toggleTheme(): void {
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(THEME_KEY, dark ? "light" : "dark");
  restoreTheme();
}
