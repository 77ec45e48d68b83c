import { expect, test } from "vitest";
import { allModels } from "../../src/store/sql-models.ts";
import { COLD_KINDS, FACT_KINDS } from "../../src/store/tables.ts";

const FILE_VIEWS = [
  ...COLD_KINDS.map((kind) => (kind === "dead" ? "internal.dead" : `internal.cold_${kind}`)),
  ...FACT_KINDS.flatMap((kind) => [`internal.hot_${kind}`, `hot_${kind}`]),
  ...["internal.saved_policy", "internal.journal_file"],
];
const isGenerated = ({ name }) => /^internal\.(stored|settled|live)_/.test(name);

test("each SQL model declares exactly what it reads", () => {
  for (const model of allModels().filter((each) => !isGenerated(each))) {
    const peers = allModels().filter(({ name, step }) => name.startsWith("internal.") || !step === !model.step);
    const read = [...FILE_VIEWS, ...peers.map(({ name }) => name)].filter((name) => {
      const lead = name.startsWith("internal.") ? "" : "(from|join) ";
      return name !== model.name && new RegExp(`\\b${lead}${name}\\b(?!\\.)`).test(model.sql);
    });
    expect(model.inputs.toSorted(), model.name).toEqual(read.sort());
  }
});
