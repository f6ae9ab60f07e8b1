// Makes whatever a test prints fit for a document.
import { stripVTControlCharacters } from 'node:util';

/** Control characters but for tab and line ends, lone surrogates, and the two non-characters that XML forbids. */
const UNPRINTABLE = /[^\t\n\r\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Spells out what cannot be printed, as Java would, so that two different names stay different. */
export function visibleText(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

/** A test's output, less its colours. */
export function visibleOutput(text: string): string {
  return visibleText(stripVTControlCharacters(text));
}

/** An error or a note. A carriage return of its own would let the rest of its line hide the start. */
export function visibleMessage(text: string): string {
  return visibleText(text).replace(/\r(?!\n)/g, unicodeEscape);
}

export function cutText(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const kept = text.slice(0, maxCharacters).replace(/[\ud800-\udbff]$/, '');
  return `${kept}… [${text.length - kept.length} characters cut]`;
}
