/** A file's bytes as text, by the platform's own decoders. This module loads no wasm, so a view may import it. */
import { ChangelogError } from "./error.js";

export interface DecodedText {
  text: string;
  /** The encoding's name, as `TextDecoder` spells it. */
  encoding: string;
}

/** The engine takes 64 MiB of UTF-8, which is twice as much in UTF-16. */
const MOST_BYTES = 128 * 2 ** 20;
const BYTES_LOOKED_AT = 4096;

const SIGNATURES: [start: string, file: string, fix: string][] = [
  ["PK\x03\x04", "a spreadsheet or a zip archive", "save it as CSV, or unpack it"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook", "save it as CSV"],
  ["\x1f\x8b", "compressed with gzip", "unpack it first"],
  ["PAR1\x15", "a Parquet file", "export it as CSV or JSON"],
  ["Obj\x01", "an Avro file", "export it as JSON"],
  ["\xff\xfe\0\0", "in UTF-32", "save it as UTF-8"],
  ["\0\0\xfe\xff", "in UTF-32", "save it as UTF-8"],
];

function startsWith(bytes: Uint8Array, start: string): boolean {
  return Array.from(start).every((character, at) => bytes[at] === character.charCodeAt(0));
}

function decode(bytes: Uint8Array, encoding: string, fatal: boolean): string {
  const decoder = new TextDecoder(encoding, { fatal });
  // Unless it streams, Node 20 decodes Windows-1252 as Latin-1 and loses the euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function tryDecoding(bytes: Uint8Array, encoding: string): DecodedText | undefined {
  try {
    return { text: decode(bytes, encoding, true), encoding };
  } catch {
    return undefined;
  }
}

function decodeOrRefuse(bytes: Uint8Array, encoding: string): DecodedText {
  const decoded = tryDecoding(bytes, encoding);
  if (decoded) return decoded;
  const text = decode(bytes, encoding, false);
  const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
  const hint = "it may be cut short, or joined from files in two encodings";
  throw new ChangelogError("input", `the file is not valid ${encoding.toUpperCase()}`, { line, hint });
}

/** The encoding that a byte-order mark names, or that the zero bytes of UTF-16's Latin letters give away. */
function evidentEncoding(bytes: Uint8Array): string | undefined {
  if (startsWith(bytes, "\xef\xbb\xbf")) return "utf-8";
  if (startsWith(bytes, "\xff\xfe")) return "utf-16le";
  if (startsWith(bytes, "\xfe\xff")) return "utf-16be";
  const start = bytes.subarray(0, BYTES_LOOKED_AT);
  const zeros = (parity: number) => start.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) * 10 > start.length && Math.max(even, odd) > 4 * Math.min(even, odd)) {
    return odd > even ? "utf-16le" : "utf-16be";
  }
  if (start.filter((byte) => byte < 8).length * 50 > Math.max(start.length, 200)) {
    throw new ChangelogError("input", "the file is not text", { hint: "export the data as CSV or JSON" });
  }
  return undefined;
}

function isDamagedUtf8(bytes: Uint8Array): boolean {
  const text = decode(bytes.subarray(0, 2 ** 22), "utf-8", false);
  const count = (pattern: RegExp) => text.length - text.replace(pattern, "").length;
  return count(/[\u00a0-\ufffc]/g) > 2 * count(/\ufffd/g) + 2;
}

/** Chinese characters are pairs of high bytes, while an accent is one high byte among Latin letters. */
function looksChinese(bytes: Uint8Array): boolean {
  const isLetter = (byte = 0) => /[a-z]/i.test(String.fromCharCode(byte));
  let lead = 0;
  for (let at = 0; at < bytes.length; at++) {
    if ((bytes[at] ?? 0) < 0x80) continue;
    const second = bytes[at + 1] ?? 0;
    const isFourBytes = second >= 0x30 && second <= 0x39 && (bytes[at + 2] ?? 0) >= 0x80;
    const isInWord = isLetter(bytes[at - 1]) && (bytes[at - 2] ?? 0) < 0x80 && isLetter(bytes[at + 2]);
    lead += isFourBytes || (second >= 0x80 && !isInWord) ? 1 : -1;
    at += isFourBytes ? 3 : 1;
  }
  return lead > 0;
}

/**
 * Decodes UTF-8, UTF-16, GB18030 or Windows-1252, whichever the bytes are in.
 * `encoding` overrides the guess, and may be any name that `TextDecoder` knows.
 */
export function decodeText(bytes: Uint8Array, encoding?: string): DecodedText {
  if (bytes.length > MOST_BYTES) {
    throw new ChangelogError("limit", `the file is larger than ${MOST_BYTES / 2 ** 20} MiB`);
  }
  const [, file, hint] = SIGNATURES.find(([start]) => startsWith(bytes, start)) ?? [];
  if (file && hint) throw new ChangelogError("input", `the file is ${file}`, { hint });
  const known = encoding === undefined ? evidentEncoding(bytes) : standardName(encoding);
  if (known) return decodeOrRefuse(bytes, known);
  const decoded = tryDecoding(bytes, "utf-8");
  if (decoded) return decoded;
  if (isDamagedUtf8(bytes)) return decodeOrRefuse(bytes, "utf-8");
  return (looksChinese(bytes) ? tryDecoding(bytes, "gb18030") : undefined) ?? decodeOrRefuse(bytes, "windows-1252");
}

function standardName(encoding: string): string {
  try {
    return new TextDecoder(encoding).encoding;
  } catch {
    throw new ChangelogError("invalid", `no encoding \`${encoding}\``, { hint: "try utf-8, gb18030 or shift_jis" });
  }
}
