// npm run types -- [--check] [CRATE...]
// Writes the page's types from the JSON Schema that each crate's `schema` example prints,
// and, when no crate is named, docs/openapi.json.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { compile, type JSONSchema } from "json-schema-to-typescript";
import { hasTarget, listCrates } from "../tooling/cargo.ts";
import { captureOutput, runScript, ScriptError } from "../tooling/command.ts";
import { projectRoot } from "../tooling/project.ts";

/** A `$ref` with a description would generate a numbered copy of its type. Inside `allOf` it does not. */
function isolateReference(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || !("$ref" in value)) return value;
  const { $ref, ...rest } = value;
  return Object.keys(rest).length === 0 ? value : { ...rest, allOf: [{ $ref }] };
}

const runExample = (crate: string, example: string) =>
  captureOutput("cargo", ["run", "--quiet", "--package", crate, "--example", example]);

async function generateTypes(crate: string): Promise<string> {
  const { constants = {}, ...schema } = JSON.parse(runExample(crate, "schema"), isolateReference);
  const types = await compile(schema, crate, {
    additionalProperties: false,
    bannerComment: `// Generated from the Rust types by \`npm run types -- ${crate}\`. Do not edit.`,
    maxItems: 4,
    unreachableDefinitions: true,
  });
  const constantDeclarations = Object.entries(constants).map(
    ([name, value]) => `export const ${name} = ${value};\n`,
  );
  return types + generateLengthConstants(schema) + constantDeclarations.join("");
}

/** A type cannot express `maxLength`, so each becomes a constant, such as `AddNoteLengths.text`. */
function generateLengthConstants({ definitions = {} }: JSONSchema): string {
  const lines = Object.entries(definitions).flatMap(([name, { properties = {} }]) => {
    const fields = Object.entries(properties).filter(([, { maxLength }]) => maxLength);
    const lengths = fields.map(([field, { maxLength }]) => `${field}: ${maxLength}`).join(", ");
    return lengths ? [`export const ${name}Lengths = { ${lengths} };\n`] : [];
  });
  return lines.join("");
}

await runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { check: { type: "boolean" } },
    allowPositionals: true,
  });
  const listCratesWithExample = (example: string) =>
    listCrates().flatMap((crate) => (hasTarget(crate, "example", example) ? [crate.name] : []));
  const writeIfChanged = (path: string, text: string) => {
    const file = join(projectRoot, path);
    if (existsSync(file) && readFileSync(file, "utf8") === text) return;
    if (values.check) throw new ScriptError(`${path} is out of date. Run: npm run types`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };

  for (const crate of positionals.length > 0 ? positionals : listCratesWithExample("schema"))
    writeIfChanged(`pages/src/generated/${crate}.ts`, await generateTypes(crate));
  if (positionals.length > 0) return;
  for (const crate of listCratesWithExample("openapi"))
    writeIfChanged("docs/openapi.json", runExample(crate, "openapi"));
});
