// Finds artrun, and runs it.
import java.util.concurrent.LinkedBlockingQueue
import java.util.concurrent.TimeUnit

class ArtrunProgram {
    private static final String IN_NODE_MODULES = 'node_modules/artrun/dist/artrun.cjs'
    private static final int WIND_DOWN_SECONDS = 15

    /** The properties artrun.program and artrun.node, or null. */
    String givenProgram
    String givenNode
    File root
    File module

    /** Returns the exit status. The callbacks get each line on the caller's thread, as Gradle's reporters need. */
    int run(List<String> arguments, Map<String, String> variables, Closure onStdout, Closure onStderr) {
        def builder = new ProcessBuilder(command() + arguments).directory(module)
        // An IDE's Gradle has a JDK even where the environment names none.
        builder.environment().putAll([JAVA_HOME: System.getProperty('java.home')] + System.getenv() + variables)
        def process = builder.start()
        try {
            process.outputStream.close()
            def lines = new LinkedBlockingQueue<List>()
            [[process.inputStream, onStdout], [process.errorStream, onStderr]].each { InputStream stream, Closure use ->
                Thread.startDaemon('artrun output') {
                    try {
                        stream.eachLine('UTF-8') { lines.add([use, it]) }
                    } catch (IOException ignored) {
                        // The build was cancelled, which closes the stream.
                    } finally {
                        lines.add([])
                    }
                }
            }
            for (int open = 2; open > 0;) {
                def (use, line) = lines.take()
                if (use == null) open--
                else use(line)
            }
            return process.waitFor()
        } finally {
            stop(process)
        }
    }

    private static void stop(Process process) {
        if (!process.alive) return
        process.destroy()
        if (!process.waitFor(WIND_DOWN_SECONDS, TimeUnit.SECONDS)) process.destroyForcibly()
    }

    private List<String> command() {
        def program = givenProgram ? named('artrun.program', givenProgram) : inProject() ?: onPath('artrun')
        if (program == null) {
            throw new GradleException('artrun is neither in node_modules nor on the PATH\n' +
                '  install it, or set artrun.program to its path in ~/.gradle/gradle.properties')
        }
        // npm installs a link to the script, or on Windows a batch file beside node_modules.
        def script = [program.toPath().toRealPath().toFile(), new File(program.parentFile, IN_NODE_MODULES)]
            .find { it.name.endsWith('.cjs') && it.file }
        script == null ? [program.path] : [node(program).path, script.path]
    }

    private File node(File program) {
        def node = givenNode ? named('artrun.node', givenNode) : onPath('node') ?: inFolder(program.parentFile, 'node')
        if (node != null) return node
        throw new GradleException('artrun needs Node, which is not on the PATH\n' +
            '  install Node 20.19 or later, or set artrun.node to its path in ~/.gradle/gradle.properties')
    }

    private File named(String property, String path) {
        def file = root.toPath().resolve(path).toFile()
        if (file.file) return file
        throw new GradleException("the property $property names $file, which is no file")
    }

    private File inProject() {
        for (def folder = module; folder != null; folder = folder.parentFile) {
            def script = new File(folder, IN_NODE_MODULES)
            if (script.file) return script
        }
        null
    }

    private static File onPath(String name) {
        (System.getenv('PATH') ?: '').tokenize(File.pathSeparator).findResult { inFolder(new File(it), name) }
    }

    private static File inFolder(File folder, String name) {
        def endings = File.separator == '\\' ? ['.exe', '.cmd'] : ['']
        endings.collect { new File(folder, name + it).absoluteFile }.find { it.file && it.canExecute() }
    }
}

programType = ArtrunProgram
