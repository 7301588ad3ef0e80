export function TechniqueLink({ id }: { id: string }) {
  return (
    <a
      class="chip mono"
      href={`https://attack.mitre.org/techniques/${id.split(".").map(encodeURIComponent).join("/")}/`}
      target="_blank"
      rel="noreferrer"
    >
      {id}
    </a>
  );
}
