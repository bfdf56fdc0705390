import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Document } from "../document/document.js";
import { escapeMarkup } from "../markup.js";

/** The build bundles the files of client/ into dist/bundles. */
const bundle = (name: string): string => readFileSync(new URL(`../../dist/bundles/${name}`, import.meta.url), "utf8");
const allow = (content: string): string => `'sha256-${createHash("sha256").update(content).digest("base64")}'`;

/** One file with its style and any script inside. Its policy lets nothing else run or load. */
export function page(
  title: string,
  body: string,
  { styleName = "viewer.css", scriptName = "", connect = "'none'" },
): string {
  const [script, style] = [scriptName && bundle(scriptName), bundle(styleName)];
  const scripts = script ? allow(script) : "'none'";
  const policy = `default-src 'none'; script-src ${scripts}; style-src ${allow(style)}; connect-src ${connect}`;
  const viewer = `<div id="viewer"><noscript>This page needs JavaScript.</noscript></div>\n<script>${script}</script>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${escapeMarkup(title)}</title>
<style>${style}</style>
</head>
<body>
${body}
${script && viewer}
</body>
</html>
`;
}

/** A self-contained page that shows the documents' events. */
export function viewerPage(documents: readonly Document[]): string {
  // With no "<" in it, the data cannot close its element.
  const data = JSON.stringify(documents).replaceAll("<", "\\u003c");
  const title = `Events in ${documents.length === 1 ? documents[0].id : `${documents.length} documents`}`;
  return page(title, `<script type="application/json" id="documents">${data}</script>`, {
    scriptName: "saved-page.js",
  });
}

/** The server's page: a box for text above the same viewer. */
export function pastePage(needsToken: boolean): string {
  const token = needsToken ? '<label>Token <input type="password" name="token" required></label>' : "";
  const form = `<form>
<textarea name="text" rows="7" aria-label="Text" placeholder="Paste a news story" required></textarea>
${token}<button>Find events</button><output></output>
</form>`;
  return page("docevents", form, { scriptName: "server-page.js", connect: "'self'" });
}
