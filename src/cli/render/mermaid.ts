import { parentPlaces } from "../../analysis/tree/outline.ts";
import type { Tree, TreeNode } from "../../analysis/tree/tree.ts";
import { oneLine } from "../../text/escape.ts";
import { duration } from "../../text/format.ts";

const SHAPES: Record<TreeNode["role"], [string, string]> = {
  agent: ["[", "]"],
  tool: ["[[", "]]"],
  llm: ["([", "])"],
  other: ["(", ")"],
};

export function treeMermaid({ nodes, warnings }: Tree): string {
  const parents = parentPlaces(nodes);
  const places = new Map<string | null, number>(nodes.map(({ span_id }, place) => [span_id, place]));
  const lines = nodes.flatMap((node, place) => {
    const [open, close] = SHAPES[node.role];
    const facts = [
      node.tier,
      node.duration_ms !== null && duration(node.duration_ms),
      node.outcome !== "success" && node.outcome,
    ];
    const label = [node.label, facts.filter(Boolean).join(", ")].map((line) => mermaidText(line, 60)).join("<br>");
    const box = `n${place}${open}"${label}"${close}${node.outcome === "failure" ? ":::failure" : ""}`;
    const [parent = -1, sender] = [
      parents[place],
      node.edge === "handoff" ? places.get(node.parent_agent_span_id) : undefined,
    ];
    const isViolation = node.verdict === "violation";
    const nesting = `n${parent} ${isViolation && sender === undefined ? "==>|violation|" : "-->"} n${place}`;
    const handoff = `n${sender} ${isViolation ? "==>|handoff, violation|" : "-.->|handoff|"} n${place}`;
    return [box, ...(parent >= 0 && parent !== sender ? [nesting] : []), ...(sender === undefined ? [] : [handoff])];
  });
  const notes = warnings.map((warning, place) => `warning${place}>"${mermaidText(warning, 200)}"]`);
  return ["flowchart TD", ...lines, ...notes, "classDef failure stroke:#d33,stroke-width:2px"].join("\n  ");
}

/** All but plain letters become entity codes, so no name can end its label or add a link. */
function mermaidText(text: string, length: number): string {
  return oneLine(text, length).replace(/[^\p{L}\p{N} .,_/-]/gu, (character) => `#${character.codePointAt(0)};`);
}
