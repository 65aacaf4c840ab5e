import { decodeText } from "../../api/decode-text.js";
import { ChangelogError } from "../../api/error.js";

// The engine refuses a longer text, and decoding one first would freeze the page.
const LARGEST_FILE_MIB = 64;

/** A file's text, in whatever encoding it was saved. */
export async function readFile(file: File): Promise<{ text: string; encoding: string }> {
  if (file.size > LARGEST_FILE_MIB * 2 ** 20) {
    throw new ChangelogError("limit", `the file is larger than ${LARGEST_FILE_MIB} MiB`, { hint: "open a part of it" });
  }
  return decodeText(new Uint8Array(await file.arrayBuffer()));
}
