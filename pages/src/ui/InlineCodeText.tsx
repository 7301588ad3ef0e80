/** Renders `text`, formatting each span between backticks as code. */
export function InlineCodeText({ text }: { text: string }) {
  return text.split(/`([^`]*)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} class="mono inline-code">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
