import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import type { Document } from "../document/document.js";
import { InputError } from "../errors.js";
import { checkNesting, inMegabytes, LIMITS } from "../limits.js";
import { plainDocument } from "./source.js";

const BLOCKS = "p,div,br,hr,li,dt,dd,tr,td,th,h1,h2,h3,h4,h5,h6,pre,blockquote,section,article,header,figcaption";
const BREAK = "\u2029";

export function checkPageLength({ length }: { length: number }): void {
  if (length > LIMITS.pageCharacters) {
    throw new InputError(`the page is over ${inMegabytes(LIMITS.pageCharacters)}. Copy its article into a text file.`);
  }
}

/** The article of a saved web page, as its title and paragraphs. Nothing in the page is run or fetched. */
export function fromWebPage(html: string, id: string): Document {
  const { document } = parseHTML(/<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`);
  checkNesting<ParentNode>(document, (node) => [...node.children], "Copy its article into a text file");
  let article: ReturnType<Readability<Node>["parse"]>;
  try {
    article = new Readability(document, { serializer: (node) => node }).parse();
  } catch (error) {
    throw new InputError(`the page cannot be read (${(error as Error).message}). Copy its article into a text file.`);
  }
  if (!article?.content) throw new InputError("the page holds no article. Copy its text into a text file.");

  const content = article.content as Element;
  for (const block of content.querySelectorAll(BLOCKS)) {
    block.before(BREAK);
    block.after(BREAK);
  }
  const { title, byline, siteName, publishedTime } = article;
  const paragraphs = [title ?? "", ...(content.textContent ?? "").split(BREAK)]
    .map((paragraph) => paragraph.replace(/\s+/g, " ").trim())
    .filter(Boolean);
  const text = (paragraphs[0] === paragraphs[1] ? paragraphs.slice(1) : paragraphs).join("\n\n");
  const meta = Object.entries({ title, byline, siteName, publishedTime }).filter(([, value]) => value);
  return plainDocument(id, text, Object.fromEntries(meta));
}
