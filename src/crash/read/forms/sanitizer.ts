// A report that ASan or HWASan printed or logged. A tombstone of the abort that follows joins it.
import { Draft } from '../draft.js';
import { leftAside, type Form } from '../form.js';
import { MemoryLines } from '../memory-lines.js';

export const sanitizer: Form = {
  anywhere: /ssSanitizer/,
  atFragment({ text, ids, writer: { tag } }, { crashes, isInTombstoneLog }) {
    if (!text.includes('Sanitizer') || !/^(?:==\d{1,7}== ?)?ERROR: /.test(text)) return undefined;
    const draft = new Draft('native');
    const memory = MemoryLines.open(text, draft);
    if (memory === undefined) return undefined;
    const address = /SEGV on unknown address (0x[\da-f]{1,16})/.exec(text)?.[1];
    draft.state({ ...ids, pid: Number(/^==(\d{1,7})/.exec(text)?.[1]) || ids.pid });
    if (address) draft.state({ signal: 'SIGSEGV', faultAddress: `0x${BigInt(address).toString(16)}` });
    if (!isInTombstoneLog) crashes.add(draft);
    return {
      draft,
      read(line) {
        if (line.writer.tag && tag && line.writer.tag !== tag) return leftAside(line.text);
        if (line.text.startsWith('SUMMARY: ')) return 'over';
        return memory.read(line.text) ? 'taken' : 'ignored';
      },
    };
  },
};
