import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { openDeviceService, type AdbDevice } from './device.js';

/**
 * A loopback port of this machine that leads to a port of a device. Unlike `adb forward`, it cannot outlive artrun,
 * and it is on this machine even if the adb server is not.
 */
export class Forward {
  readonly #server = createServer({ noDelay: true, pauseOnConnect: true }, (client) => void this.#accept(client));
  readonly #clients = new Set<Socket>();
  #destination: { device: AdbDevice; port: number } | undefined;

  /** Returns the port, which for 0 is any that is free. */
  async listen(port: number): Promise<number> {
    try {
      await once(this.#server.listen(port, '127.0.0.1'), 'listening');
      return (this.#server.address() as AddressInfo).port;
    } catch (error) {
      const cause = codeOf(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${messageOf(error)})`;
      throw new UserError(`port ${port} ${cause}`, 'end the program that holds it, or choose another with --port');
    }
  }

  leadTo(device: AdbDevice, port: number): void {
    this.#destination = { device, port };
  }

  close(): void {
    this.#server.close();
    for (const client of this.#clients) client.destroy();
  }

  async #accept(client: Socket): Promise<void> {
    this.#clients.add(client);
    client.on('error', () => client.destroy());
    const { device, port } = this.#destination ?? {};
    const remote = device && (await openDeviceService(device, `tcp:${port}`).catch(() => undefined))?.socket;
    if (!remote || client.destroyed) {
      remote?.destroy();
      client.destroy();
      return;
    }
    client.on('close', () => remote.destroy());
    remote.on('close', () => client.end());
    client.pipe(remote).pipe(client);
  }
}
