// Connections to the adb server. adbkit's parts are imported one by one, since its index takes 50 ms to load.
import connectionModule from '@devicefarmer/adbkit/dist/src/adb/connection.js';
import protocolModule from '@devicefarmer/adbkit/dist/src/adb/protocol.js';
import { codeOf, DeviceError, messageOf, UserError } from '../core/errors.js';
import { within } from '../core/time.js';

const { default: Connection } = connectionModule;
const { default: Protocol } = protocolModule;
export type Connection = InstanceType<typeof Connection>;

const DEFAULT_PORT = 5037;
const ANSWER_TIMEOUT_MS = 15_000;
const LOCAL_HOSTS = ['127.0.0.1', 'localhost', '::1'];

export type ServerAddress = { host: string; port: number } | { path: string };

/** Follows the adb client, which alone reads these variables. */
export function serverAddress(environment: NodeJS.ProcessEnv = process.env): ServerAddress {
  const { ADB_SERVER_SOCKET: socket, ANDROID_ADB_SERVER_ADDRESS: host, ANDROID_ADB_SERVER_PORT: port } = environment;
  if (!socket)
    return { host: host || '127.0.0.1', port: port ? portIn(port, 'ANDROID_ADB_SERVER_PORT') : DEFAULT_PORT };
  const path = /^local(?:filesystem)?:(.+)$/.exec(socket)?.[1];
  if (path !== undefined) return { path };
  const abstract = /^localabstract:(.+)$/.exec(socket)?.[1];
  if (abstract !== undefined) return abstractSocket(abstract);
  const tcp = /^tcp:(?:\[?(.*?)\]?:)?([^:]+)$/.exec(socket);
  if (!tcp) throw new UserError(`ADB_SERVER_SOCKET is ${socket}`, 'write it as tcp:HOST:PORT');
  return { host: tcp[1] || '127.0.0.1', port: portIn(tcp[2] ?? '', 'ADB_SERVER_SOCKET') };
}

/** Node 20 pads the name with zeros, which makes it another name than adb's. */
function abstractSocket(name: string): ServerAddress {
  if (parseInt(process.versions.node, 10) >= 22) return { path: `\0${name}` };
  throw new UserError(
    `ADB_SERVER_SOCKET is localabstract:${name}, which Node ${process.versions.node} cannot reach`,
    'use Node 22 or later, or start the server on localfilesystem:PATH or tcp:PORT',
  );
}

function portIn(text: string, variable: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port > 0 && port < 65536) return port;
  throw new UserError(`${variable} has the port ${text}`, 'give a number from 1 to 65535');
}

export function describeServer(address: ServerAddress = serverAddress()): string {
  return 'path' in address ? address.path.replace('\0', 'localabstract:') : `${address.host}:${address.port}`;
}

async function connect(mayStartServer: boolean): Promise<Connection> {
  const address = serverAddress();
  const connection = new Connection(address as { port: number });
  connection.on('error', () => {}); // The socket closes too, and its reader reports that.
  // adbkit would run whatever `adb` is on the PATH, even for a remote server.
  connection.startServer = () => {
    throw Object.assign(new Error('connection refused'), { code: 'ECONNREFUSED' });
  };
  try {
    if (await within(ANSWER_TIMEOUT_MS, Promise.resolve(connection.connect()))) return connection;
    connection.socket.destroy();
    throw new Error('no answer');
  } catch (error) {
    const isLocal = 'port' in address && LOCAL_HOSTS.includes(address.host);
    if (mayStartServer && isLocal && codeOf(error) === 'ECONNREFUSED') {
      const { startServer } = await import('./program.js');
      return startServer(address.port).then(
        () => connect(false),
        // Of two programs that start the server at once, one fails.
        (failure: Error) => connect(false).catch(() => Promise.reject(failure)),
      );
    }
    throw new DeviceError(
      `cannot reach the adb server at ${describeServer(address)} (${messageOf(error)})`,
      'start it there, or check ADB_SERVER_SOCKET, ANDROID_ADB_SERVER_ADDRESS and ANDROID_ADB_SERVER_PORT',
    );
  }
}

/** Sends each request in turn, and returns the connection once all are accepted. */
export async function openService(requests: string[], mayStartServer = false): Promise<Connection> {
  const connection = await connect(mayStartServer);
  const sendAll = async (): Promise<true> => {
    for (const request of requests) {
      connection.write(Protocol.encodeData(request));
      if ((await connection.parser.readAscii(4)) !== Protocol.OKAY) await connection.parser.readError();
    }
    return true;
  };
  try {
    if (await within(ANSWER_TIMEOUT_MS, sendAll())) return connection;
    throw new Error('no answer');
  } catch (error) {
    connection.socket.destroy();
    throw new DeviceError(`adb: ${messageOf(error)}`, 'check the device with: artrun devices');
  }
}

/** Asks the server itself, and starts it first if need be. */
export async function askServer(request: string): Promise<string> {
  const connection = await openService([request], true);
  try {
    return (await connection.parser.readValue()).toString();
  } catch (error) {
    throw new DeviceError(`the adb server at ${describeServer()} broke off its answer (${messageOf(error)})`);
  } finally {
    connection.socket.destroy();
  }
}
