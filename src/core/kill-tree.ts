/** Windows has no process groups, and ending `cmd.exe` leaves the program that it started. */
export async function killWindowsTree(pid: number | undefined): Promise<void> {
  const { execa } = await import('execa');
  if (pid !== undefined) await execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
}
