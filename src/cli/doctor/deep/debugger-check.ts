import assert from 'node:assert';
import { connect } from 'node:net';
import { deferred } from '../../../core/time.js';
import { Debugger } from '../../../execute/art/debugger.js';
import type { Check } from './check.js';
import { JdwpClient } from './jdwp-client.js';
import { PROBE_PACKAGE } from './probe.js';

const LOOPBACK = '127.0.0.1';

export const debuggerCheck: Check = {
  name: 'debugger',
  async prove(probe) {
    const ready = deferred<true>();
    const attached = new Debugger(() => ready.resolve(true));
    const port = await attached.listen(0);
    try {
      const running = probe.run('Echo', {}, { arguments: ['0'], debugger: attached });
      assert((await Promise.race([ready.promise, running])) === true, 'the VM ran without waiting for a debugger');
      const socket = connect(port, LOOPBACK).on('error', () => {});
      const client = new JdwpClient(socket, probe.signal);
      await client.runTo(`${PROBE_PACKAGE}.Echo`, 'main');
      await client.leave();
      await running;
      return 'it attaches, stops at a breakpoint, and lets the program finish';
    } finally {
      attached.close();
    }
  },
};
