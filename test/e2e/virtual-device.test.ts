// The virtual device's own scripts and class library, without artrun.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { compile, writeFiles } from '../../scripts/support/toolchain.js';
import { virtualDeviceHome } from '../../src/core/virtual-home.js';

const RECIPE = resolve('virtual-device');
const HOME = virtualDeviceHome();
const isBuilt = existsSync(join(HOME, 'recipe'));

const scratch = mkdtempSync(join(tmpdir(), 'virtual-device-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
const newFolder = () => mkdtempSync(join(scratch, 'a folder '));

const script = (path, args, env = {}) => execa('bash', [path, ...args], { env, reject: false });
const build = (args, env) => script(join(RECIPE, 'build'), args, env);
const adb = (...args) => execa('adb', args, { timeout: 60_000 });

async function start(path, env) {
  const child = script(path, ['0'], env);
  const [line] = await once(child.stdout, 'data');
  return { child, serial: String(line).trim() };
}

async function listen(port) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const portIsFree = (serial) =>
  listen(Number(serial.split(':')[1])).then(
    (server) => Boolean(server.close()),
    () => false,
  );

/** The recipe as npm may install it. */
function installedCopy() {
  const copy = join(newFolder(), 'virtual-device');
  cpSync(RECIPE, copy, { recursive: true });
  for (const file of globSync('**', { cwd: copy, absolute: true })) chmodSync(file, 0o644);
  return copy;
}

/** An environment in which these shell scripts stand for commands. */
function withCommands(commands) {
  const folder = newFolder();
  for (const [name, body] of Object.entries(commands)) {
    writeFileSync(join(folder, name), `#!/bin/bash\n${body}\n`, { mode: 0o755 });
  }
  return { PATH: `${folder}:${process.env.PATH}` };
}

describe.skipIf(!isBuilt)('start', () => {
  test('runs by a link to a copy without modes, and leaves nothing after SIGTERM', async () => {
    const link = join(newFolder(), 'link');
    symlinkSync(join(installedCopy(), 'start'), link);
    const TMPDIR = newFolder();
    const { child, serial } = await start(link, { TMPDIR });
    expect(await portIsFree(serial)).toBe(false);
    expect(readdirSync(TMPDIR)).toHaveLength(1);
    child.kill();
    expect(await child).toMatchObject({ exitCode: 0, stdout: serial, stderr: '' });
    expect(await portIsFree(serial)).toBe(true);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test('frees its port even after SIGKILL', async () => {
    const { child, serial } = await start(join(RECIPE, 'start'), { TMPDIR: newFolder() });
    child.kill('SIGKILL');
    await child;
    await expect.poll(() => portIsFree(serial), { timeout: 10_000 }).toBe(true);
  });

  test('names a busy port', async () => {
    const server = await listen(0);
    const { port } = server.address();
    const result = await script(join(RECIPE, 'start'), [String(port)]);
    server.close();
    expect(result.exitCode).toBe(1);
    expect(result.stderr).toContain(`cannot listen on port ${port}: Address already in use`);
  });

  test('says how to build a missing device', async () => {
    const result = await script(join(RECIPE, 'start'), ['0'], { VIRTUAL_DEVICE_HOME: newFolder() });
    expect(result.exitCode).toBe(1);
    expect(result.stderr).toMatch(/no virtual device is built.*\n.*\/build/);
  });

  test.each([[[]], [['65536']], [['--locked']], [['1,fork']]])('refuses the arguments %j', async (args) => {
    expect((await script(join(RECIPE, 'start'), args)).exitCode).toBe(2);
  });
});

describe.skipIf(!isBuilt)('build', () => {
  test('--check follows the contents of the recipe, whatever npm does to it', async () => {
    const copy = installedCopy();
    writeFiles(copy, { '.npmignore': '' });
    expect((await script(join(copy, 'build'), ['--check'])).exitCode).toBe(0);
    writeFiles(copy, { 'overlay/system/etc/hosts': '' });
    expect((await script(join(copy, 'build'), ['--check'])).exitCode).toBe(1);
  });

  test('--check and --missing-packages write nothing', async () => {
    const env = { VIRTUAL_DEVICE_HOME: join(newFolder(), 'home') };
    expect((await build(['--check'], env)).exitCode).toBe(1);
    expect(await build(['--missing-packages'], env)).toMatchObject({ exitCode: 0, stdout: '' });
    expect(existsSync(env.VIRTUAL_DEVICE_HOME)).toBe(false);
  });

  test('names the missing packages, and installs only those', async () => {
    const home = newFolder();
    const commands = withCommands({
      'dpkg-query': `/usr/bin/dpkg-query "$@" | sed 's/installed=socat /config-files=socat /; s/installed=mksh //'`,
      'apt-get': 'echo "apt-get $*" >&2',
      sudo: 'exec "$@"',
      mvn: 'exit 1',
    });
    const env = { ...commands, VIRTUAL_DEVICE_HOME: home };
    expect((await build(['--missing-packages'], commands)).stdout, 'a built device needs none').toBe('');
    expect((await build(['--missing-packages'], env)).stdout).toBe('socat\nmksh');
    expect((await build(['--check'], env)).exitCode).toBe(1);
    expect((await build([], env)).stderr).toMatch(/^Installing .*: socat mksh\n.*\napt-get .* install .*\d socat mksh/);
  });

  test.each([
    ['kernel/apparmor_restrict_unprivileged_userns', '1', 'kernel.apparmor_restrict_unprivileged_userns=0'],
    ['kernel/unprivileged_userns_clone', '0', 'kernel.unprivileged_userns_clone=1'],
    ['user/max_user_namespaces', '0', 'user.max_user_namespaces=15000'],
  ])('where %s is %s, the error has the command that allows namespaces', async (file, value, setting) => {
    const settings = newFolder();
    writeFiles(settings, { [file]: `${value}\n` });
    const sandbox = ['--unshare-user', '--disable-userns', '--dev-bind', '/', '/', '--ro-bind', settings, '/proc/sys'];
    for (const [words, env] of [
      [[join(RECIPE, 'start'), '0'], {}],
      [[join(RECIPE, 'build')], { VIRTUAL_DEVICE_HOME: newFolder() }],
    ]) {
      const { stderr } = await execa(join(HOME, 'linux/bin/bwrap'), [...sandbox, 'bash', ...words], {
        env,
        reject: false,
      });
      expect(stderr).toMatch(new RegExp(`sandbox cannot start.*\\n.*: sudo sysctl -w ${setting}$`));
    }
  });

  test('adds the debugging agent to a built device, once though two builds run', async () => {
    const home = newFolder();
    const libraries = join(home, 'root/apex/com.android.art/lib64');
    cpSync(join(HOME, 'recipe'), join(home, 'recipe'));
    mkdirSync(libraries, { recursive: true });
    const micromamba = `echo fetched >&2; sleep 0.5; mkdir -p "$4/jre/lib/amd64"; touch "$4"/jre/lib/amd64/lib{jdwp,dt_socket,npt}.so`;
    const env = { ...withCommands({ micromamba, 'apt-get': 'exit 1' }), VIRTUAL_DEVICE_HOME: home };
    expect((await build(['--check'], env)).exitCode).toBe(1);
    const results = await Promise.all([build([], env), build([], env)]);
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
    expect(results.filter(({ stderr }) => stderr.includes('fetched'))).toHaveLength(1);
    expect(readdirSync(libraries).sort()).toEqual(['libdt_socket.so', 'libjdwp.so', 'libnpt.so']);
    expect((await build(['--check'], env)).exitCode).toBe(0);
  });

  test("leaves a folder of the user's files alone", async () => {
    const home = newFolder();
    writeFiles(home, { 'sdk/mine': '' });
    const result = await build([], { VIRTUAL_DEVICE_HOME: home });
    expect(result.stderr).toContain('holds files that are not a virtual device');
    expect(globSync('**', { cwd: home })).toEqual(['sdk/mine']);
  });
});

const ANDROID_11 = [
  'List.of() + "" + List.of(1) + List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10) + List.of(new String[] {"a", "b"})',
  'List.of(1, null)',
  'List.of(1).add(2)',
  'new TreeSet<>(Set.of(2, 1)) + "" + Set.of().size()',
  'Set.of(1, 1)',
  'new TreeMap<>(Map.of(1, "a", 2, "b")) + "" + Map.of() + Map.ofEntries(Map.entry(3, "c"))',
  'Map.of(1, 1, 1, 2)',
  'Objects.requireNonNullElse(null, 1) + Objects.requireNonNullElseGet(null, () -> 2)',
  'Objects.checkIndex(1, 2) + Objects.checkFromToIndex(1, 2, 2) + Objects.checkFromIndexSize(1, 1, 2)',
  'Objects.checkFromIndexSize(1, Integer.MAX_VALUE, 2)',
  'java.util.concurrent.Flow.defaultBufferSize()',
  'java.nio.charset.Charset.availableCharsets().containsKey("Shift_JIS")',
  'TimeZone.getTimeZone("America/New_York").getOffset(1594000000000L)',
  'TimeZone.getTimeZone("Asia/Calcutta").getRawOffset()',
  'StrictMath.pow(1, Double.NaN) + " " + StrictMath.pow(-1, 1 / 0.0) + " " + StrictMath.pow(1, 2)',
  'new java.net.URL("https://localhost/a?b").getDefaultPort()',
  '{ var sha = java.security.MessageDigest.getInstance("SHA-1"); sha.update((byte) 1); var copy = (java.security.MessageDigest) sha.clone(); sha.reset(); return Arrays.toString(copy.digest()) + sha.getDigestLength(); }',
];

const BACKPORTS = [
  'List.copyOf(Set.of(1)) + "" + Set.copyOf(List.of(1, 1)) + Map.copyOf(Map.of(1, 2))',
  'Byte.compareUnsigned((byte) -1, (byte) 1) + " " + Short.compareUnsigned((short) -1, (short) 1)',
  'Math.multiplyHigh(-3L << 60, 77) + " " + StrictMath.multiplyFull(1 << 30, 8) + Math.floorDiv(-7L, 2) + Math.floorMod(-7L, 2) + Math.floorMod(-7, 3)',
  'Math.multiplyExact(Long.MAX_VALUE, 2)',
  'java.math.BigInteger.valueOf(-128).byteValueExact()',
  'java.math.BigInteger.valueOf(1L << 31).intValueExact()',
  'Integer.parseInt("x-12x", 1, 4, 10) + " " + Long.parseUnsignedLong("xffffffffffffffff", 1, 17, 16) + Integer.parseInt("7")',
  'Integer.parseUnsignedInt("4294967296", 0, 10, 10)',
  '"ab".repeat(2) + "\\u2003".isBlank() + " a ".strip() + " b ".stripLeading() + " c ".stripTrailing()',
  '"a".repeat(-1)',
  'Stream.of(" a ").map(String::strip).filter(java.util.function.Predicate.not(String::isBlank)).count()',
  'Character.toString(0x1f600).length() + Character.toString(\'a\') + CharSequence.compare("a", new StringBuilder("c"))',
  'Arrays.equals(new long[] {1, 2}, 1, 2, new long[] {2}, 0, 1) + " " + Arrays.equals(new double[] {0.0}, 0, 1, new double[] {-0.0}, 0, 1)',
  'Optional.empty().or(() -> Optional.of(1)).orElseThrow() + " " + Optional.of(1).isEmpty() + Stream.ofNullable(null).count()',
  'OptionalInt.of(1).stream().sum() + OptionalLong.of(2).orElseThrow() + " " + OptionalDouble.empty().isEmpty()',
  'OptionalLong.empty().orElseThrow()',
  '{ var seen = new ArrayList<>(); OptionalInt.empty().ifPresentOrElse(seen::add, () -> seen.add("none")); return seen; }',
];

const CRYPTO = [
  '{ var mac = Mac.getInstance("HmacSHA256"); mac.init(new SecretKeySpec(new byte[8], "HmacSHA256")); return Arrays.toString(mac.doFinal()); }',
  ...[
    ['AES/GCM/NoPadding', 16, 'new GCMParameterSpec(128, new byte[12])'],
    ['AES/CBC/PKCS5Padding', 16, 'new IvParameterSpec(new byte[16])'],
    ['DES/CBC/PKCS5Padding', 8, 'new IvParameterSpec(new byte[8])'],
  ].map(
    ([name, size, settings]) => `{ var cipher = Cipher.getInstance("${name}");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[${size}], "${name.slice(0, 3)}"), ${settings});
      return Arrays.toString(cipher.doFinal(new byte[5])); }`,
  ),
  'Arrays.toString(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(new PBEKeySpec(new char[] {97}, new byte[8], 9, 64)).getEncoded())',
  `{ var keys = KeyPairGenerator.getInstance("EC").generateKeyPair(); var ecdsa = Signature.getInstance("SHA256withECDSA");
    ecdsa.initSign(keys.getPrivate()); byte[] signature = ecdsa.sign(); ecdsa.initVerify(keys.getPublic());
    boolean accepts = ecdsa.verify(signature); ecdsa.update((byte) 1); return accepts + " " + ecdsa.verify(signature); }`,
];

/** Asks a server of its own for a page, with or without trust in the server's certificate. */
const https = (keyStore, trusts) => `{
  var store = KeyStore.getInstance("PKCS12");
  store.load(new java.io.ByteArrayInputStream(Base64.getDecoder().decode("${keyStore}")), "secret".toCharArray());
  var keys = KeyManagerFactory.getInstance("PKIX"); keys.init(store, "secret".toCharArray());
  var trust = TrustManagerFactory.getInstance("PKIX"); trust.init(${trusts ? 'store' : '(KeyStore) null'});
  var context = SSLContext.getInstance("TLS"); context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
  var server = context.getServerSocketFactory().createServerSocket(0, 1, java.net.InetAddress.getByName("localhost"));
  new Thread(() -> { try (var client = (SSLSocket) server.accept()) {
    client.getInputStream().read(new byte[4096]);
    client.getOutputStream().write(("HTTP/1.1 204 " + client.getSession().getProtocol() + "\\r\\n\\r\\n").getBytes());
  } catch (java.io.IOException refused) {} }).start();
  var connection = (HttpsURLConnection) new java.net.URL("https://localhost:" + server.getLocalPort()).openConnection();
  connection.setSSLSocketFactory(context.getSocketFactory());
  return connection.getResponseMessage(); }`;

async function newKeyStore() {
  const options = ['-keyalg', 'EC', '-dname', 'CN=localhost', '-ext', 'san=dns:localhost', '-storepass', 'secret'];
  const file = join(newFolder(), 'keys.p12');
  // Android 11 does not read the format that the JDK now prefers.
  await execa('keytool', ['-J-Dkeystore.pkcs12.legacy', '-genkeypair', ...options, '-keystore', file]);
  return readFileSync(file, 'base64');
}

const dateIn = (tag) =>
  `java.text.DateFormat.getDateTimeInstance(2, 2, Locale.forLanguageTag("${tag}")).format(new Date(1598965200000L))`;

const DATES = {
  [dateIn('en-US')]: 'Sep 1, 2020 1:00:00 PM',
  [dateIn('en-GB')]: '1 Sep 2020 13:00:00',
  [dateIn('nb')]: '1. sep. 2020 13:00:00',
  'java.time.format.DateTimeFormatter.ofLocalizedTime(java.time.format.FormatStyle.SHORT).format(java.time.LocalTime.NOON)':
    '12:00 PM',
  'TimeZone.getTimeZone("America/New_York").getDisplayName()': 'Eastern Standard Time',
  '{ var words = java.text.BreakIterator.getWordInstance(); words.setText("ab c"); return words.next(); }': '2',
};

const WITHOUT_NATIVES = {
  'android.net.Uri.parse("a://b/c?d=e").getQueryParameter("d")': 'e',
  '{ var bundle = new Bundle(); bundle.putInt("a", 1); return bundle.getInt("a"); }': '1',
};

const WITH_NATIVES = {
  'Build.VERSION.SDK_INT + " " + Build.MODEL': '30 Virtual',
  'android.util.Log.i("a tag", "a line") > 0': 'true',
  '{ long start = SystemClock.uptimeMillis(); Thread.sleep(20); return SystemClock.uptimeMillis() - start >= 20; }':
    'true',
  '{ Looper.prepare(); var seen = new ArrayList<>(); var handler = new Handler(Looper.myLooper()); handler.postDelayed(() -> { seen.add(2); Looper.myLooper().quit(); }, 30); handler.post(() -> seen.add(1)); Looper.loop(); return seen; }':
    '[1, 2]',
  '{ var parcel = Parcel.obtain(); parcel.writeValue(List.of("a", 1L << 40, 1.5)); parcel.setDataPosition(0); return parcel.readValue(null); }':
    '[a, 1099511627776, 1.5]',
};

describe.skipIf(!isBuilt)('the boot class path and d8', () => {
  let device;
  beforeAll(async () => {
    device = await start(join(RECIPE, 'start'));
    await adb('connect', device.serial);
    await adb('-s', device.serial, 'wait-for-device');
  });
  afterAll(async () => {
    await adb('disconnect', device.serial);
    device.child.kill();
    await device.child;
  });

  /** Prints each expression's value, or the class of what it throws. */
  const program = (expressions) =>
    compile(
      {
        'Main.java': `import java.util.*; import java.util.stream.*; import java.security.*; import android.os.*;
          import javax.crypto.*; import javax.crypto.spec.*; import javax.net.ssl.*;
          public class Main {
            static void show(java.util.concurrent.Callable<Object> code) {
              try { System.out.println(code.call()); } catch (Throwable e) { System.out.println(e.getClass().getName()); }
            }
            public static void main(String[] args) { ${expressions.map((code) => `show(() -> ${code});`).join('\n')} }
          }`,
      },
      [join(HOME, 'sdk/platforms/android-30/android.jar')],
    );

  const onJvm = async (expressions) => (await execa('java', ['-cp', await program(expressions), 'Main'])).stdout;

  const shell = async (command) => (await adb('-s', device.serial, 'shell', command)).stdout;

  async function onDevice(expressions, minApi = '26') {
    const jar = join(newFolder(), 'main.jar');
    const main = join(await program(expressions), 'Main.class');
    await execa(join(HOME, 'sdk/build-tools/30.0.0/d8'), ['--min-api', minApi, '--output', jar, main]);
    await adb('-s', device.serial, 'push', jar, '/data/local/tmp/main.jar');
    return shell('dalvikvm64 -cp /data/local/tmp/main.jar Main');
  }

  test("with d8's backports, Java 9 to 11 behave as on the JVM", async () => {
    const all = [...ANDROID_11, ...BACKPORTS];
    expect(await onDevice(all, '26')).toBe(await onJvm(all));
  });

  test("without them, the device has Android 11's methods and no later ones", async () => {
    const missing = BACKPORTS.map(() => 'java.lang.NoSuchMethodError');
    expect(await onDevice([...ANDROID_11, ...BACKPORTS], '35')).toBe([await onJvm(ANDROID_11), ...missing].join('\n'));
  });

  test("crypto gives the JVM's results, and TLS works only with a trusted certificate", async () => {
    const keyStore = await newKeyStore();
    const lines = (await onDevice([...CRYPTO, https(keyStore, true), https(keyStore, false)])).split('\n');
    expect(lines.splice(-2)).toEqual(['TLSv1.3', 'javax.net.ssl.SSLHandshakeException']);
    expect(lines.join('\n')).toBe(await onJvm(CRYPTO));
    expect(lines.join()).not.toContain('Exception');
  });

  test("dates have Android 11's formats", async () => {
    expect((await onDevice(Object.keys(DATES))).split('\n')).toEqual(Object.values(DATES));
  });

  test('the framework loads under both launchers, and has its natives only under app_process', async () => {
    const all = { ...WITHOUT_NATIVES, ...WITH_NATIVES };
    const missing = Object.keys(WITH_NATIVES).map(() => 'java.lang.UnsatisfiedLinkError');
    expect((await onDevice(Object.keys(all))).split('\n')).toEqual([...Object.values(WITHOUT_NATIVES), ...missing]);
    const printed = await shell('CLASSPATH=/data/local/tmp/main.jar app_process /system/bin Main');
    expect(printed.split('\n')).toEqual(Object.values(all));
    expect(await shell('logcat -d')).toMatch(/ I a tag *: a line$/m);
  });

  test('logcat gives every line of a long log, whole and in order', async () => {
    const lines = Array.from({ length: 30_000 }, (_, index) => String(index + 1));
    await shell(`seq ${lines.length} | log -t counted`);
    expect(await shell('logcat -d -v raw -s counted | grep -v beginning')).toBe(lines.join('\n'));
  });

  test("app_process puts the device's options after those of its command line", async () => {
    expect(await onDevice(['Runtime.getRuntime().maxMemory() >> 20'])).toBe('256');
    const withOption = (option) => shell(`CLASSPATH=/data/local/tmp/main.jar app_process ${option} /system/bin Main`);
    expect(await withOption('-Xmx64m')).toBe('192');
    // It clashes with dalvik.vm.usejit.
    await expect(withOption('-Xint')).rejects.toMatchObject({ exitCode: 1, stdout: '' });
  });

  test('a VarHandle below API 28 fails where it is used, not when it is dexed', async () => {
    const use = '(int) java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class).get(new int[] {1}, 0)';
    expect(await onDevice(['1', use], '26')).toBe('1\njava.lang.RuntimeException');
  });
});
