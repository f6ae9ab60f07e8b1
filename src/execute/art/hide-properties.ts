/**
 * From Android 12 on, a crash report has the process's command line, as ART's dumps always had. A value may hold
 * spaces, so all from the first property on goes.
 */
export function hideProperties(text: string): string {
  return text.includes(' -D') ? text.replace(/^(\s*Cmd ?line: .*?) -D.*/gm, '$1 [properties hidden]') : text;
}
