// The task that hands a built module to artrun.
import groovy.json.JsonOutput
import groovy.json.JsonSlurper
import java.nio.file.Files
import org.gradle.api.services.BuildService
import org.gradle.api.services.BuildServiceParameters
import org.gradle.work.DisableCachingByDefault

/** By itself, it only passes its options on to the tasks of an Android module's variants. */
@DisableCachingByDefault(because = 'it does nothing')
abstract class ArtrunOptions extends DefaultTask {
    @Internal
    @Option(option = 'tests', description = 'Only the tests that match this pattern. Can be repeated.')
    abstract ListProperty<String> getTests()

    @Internal
    @Option(option = 'serial', description = 'The serial of a device to run on. Can be repeated.')
    abstract ListProperty<String> getSerials()

    @Internal
    @Option(option = 'args', description = "More arguments for artrun test, as in --args='--retries 2'.")
    abstract ListProperty<String> getArgumentLines()
}

@DisableCachingByDefault(because = 'the verdicts depend on the device')
abstract class ArtrunTest extends ArtrunOptions {
    private static final int HANDOVER_VERSION = 2

    @Internal abstract ListProperty<String> getArguments()
    /** Gives an object whose describe() says what was built, and how the build would test it. */
    @Internal abstract Property<Object> getModule()
    @Internal abstract Property<Object> getProgram()
    @Internal Class reportType
    @Internal String variant

    @InputFiles @SkipWhenEmpty @IgnoreEmptyDirectories @PathSensitive(PathSensitivity.RELATIVE)
    abstract ConfigurableFileCollection getTestClasses()

    @OutputDirectory abstract DirectoryProperty getResultsDirectory()
    @OutputDirectory abstract DirectoryProperty getReportDirectory()

    @Inject abstract TestEventReporterFactory getReporters()
    @Inject abstract FileSystemOperations getFileSystem()

    @TaskAction
    void runTests() {
        def results = resultsDirectory.get()
        // A run that cannot start must not leave the last one's reports to be taken for its own.
        fileSystem.delete { it.delete(results, reportDirectory) }
        def report = reportType.getConstructor().newInstance()
        report.makeRoot = { reporters.createTestEventReporter(name, results.dir('binary'), reportDirectory.get()) }

        String problem = 'artrun was interrupted'
        try {
            problem = runArtrun(report)
        } catch (Throwable error) {
            try {
                report.close(problem)
            } catch (Exception ignored) {
                // It only repeats that the run has failed.
            }
            throw error
        }
        report.close(problem)
        if (problem != null) throw new GradleException(problem)
    }

    /** Returns what went wrong, or null. */
    protected String runArtrun(report) {
        def words = commandLine()
        def id = path.replaceFirst(/(?<=.):[^:]*$|(?<=^:)[^:]*$/, '')
        def error = []
        // Only its owner can read it, as the settings may hold secrets.
        def handover = Files.createTempFile('artrun-', '.json').toFile()
        try {
            handover.setText(JsonOutput.toJson(module.get().describe() + [version: HANDOVER_VERSION, id: id]), 'UTF-8')
            def parser = new JsonSlurper()
            def onStdout = { String line -> line.startsWith('{"') ? report.onEvent(parser.parseText(line)) : logger.lifecycle(line) }
            def onStderr = { String line ->
                if (line ==~ /(internal )?error\b.*/) error.clear()
                if (error || line ==~ /(internal )?error\b.*/) error << line
                logger.lifecycle(line)
            }
            int status = program.get().run(words, [ARTRUN_GRADLE_HANDOVER: handover.path], onStdout, onStderr)
            return problemOf(status, report.finished, error.join('\n') - ~/^error: /)
        } finally {
            handover.delete()
        }
    }

    protected List<String> commandLine() {
        def given = arguments.get() + argumentLines.get().collectMany { splitWords(it) }
        def unfit = given.find { it ==~ /--(watch|reporter|gradle|module|variant)(=.*)?/ }
        if (unfit != null) throw new GradleException("$name cannot pass $unfit to artrun\n  run artrun test itself for that")
        def results = resultsDirectory.get()
        [
            'test', '--reporter=json', '--no-watch', "--gradle=${program.get().module}", *(variant ? ["--variant=$variant"] : []),
            "--out=${results.dir('run').asFile}", "--junit=${results.file('TEST-artrun.xml').asFile}",
            *tests.get().collect { "--filter=$it" }, *serials.get().collect { "--serial=$it" }, *given,
        ]*.toString()
    }

    /** As a shell would part them, with quotes and nothing else. */
    protected static List<String> splitWords(String line) {
        def quoted = /"[^"]*"|'[^']*'/
        if (line.replaceAll(quoted, '') =~ /["']/) throw new GradleException('--args has a quote that is not closed')
        line.findAll(/(?:$quoted|[^\s"']++)++/).collect { word -> word.replaceAll(quoted) { it.substring(1, it.length() - 1) } }
    }

    protected static String problemOf(int status, Map finished, String error) {
        if (status == 0) return finished?.status == 0 ? null : 'artrun ended without a result'
        if (error) return error
        def counts = [failed: 'failed', crashed: 'crashed', timedOut: 'timed out', notRun: 'not run', flaky: 'flaky']
            .findResults { key, word -> finished?.totals?.get(key) ? "${finished.totals[key]} $word" : null }
        def causes = [counts.join(', '), finished?.stopped, *(finished?.coverage?.shortfalls ?: [])].findAll()
        "artrun ended with status $status${causes ? ': ' + causes.join('; ') : ''}."
    }
}

/** Tasks take turns: two variants may install the same package, and a busy device makes tests time out. */
abstract class ArtrunDevices implements BuildService<BuildServiceParameters.None> {}

def (programOf, reportOf, jvmReader, androidReader) = [programType, reportType, jvm, android]

def describe = { Task task, String what ->
    task.group = 'verification'
    task.description = "Runs $what on ART, with artrun."
    // IntelliJ and Android Studio show their test tree for a task that has this.
    task.extensions.extraProperties.set('idea.internal.test', true)
}

def register = { Project project, String name, String what ->
    def devices = project.gradle.sharedServices.registerIfAbsent('artrunDevices', ArtrunDevices) { it.maxParallelUsages.set(1) }
    project.tasks.register(name, ArtrunTest) { task ->
        describe(task, what)
        task.usesService(devices)
        task.outputs.upToDateWhen { false }
        task.reportType = reportOf
        task.arguments.set(project.extensions.getByName('artrunArguments'))
        task.resultsDirectory.convention(project.layout.buildDirectory.dir("test-results/$name"))
        task.reportDirectory.convention(project.layout.buildDirectory.dir("reports/tests/$name"))
        task.program.set(programOf.newInstance(
            givenProgram: project.providers.gradleProperty('artrun.program').orNull,
            givenNode: project.providers.gradleProperty('artrun.node').orNull,
            root: project.rootDir,
            module: project.projectDir,
        ))
    }
}

addJvmTask = { Project project ->
    register(project, 'artrunTest', 'the tests').configure { task ->
        def test = { -> project.tasks.named('test', Test).get() }
        task.module.set(project.provider { jvmReader.ofTask(test()).read(test(), true) })
        task.testClasses.from({ -> test().enabled ? test().candidateClassFiles.matching { include '**/*.class' } : [] })
        // Such as a task that makes the tests' data, but no other tests.
        def isTest = { (it instanceof TaskProvider ? it.get() : it instanceof CharSequence ? project.tasks.findByName("$it") : it) instanceof Test }
        task.dependsOn { [test().inputs.files, test().dependsOn.flatten().findAll { !isTest(it) }] }
    }
    project.gradle.taskGraph.whenReady { graph ->
        if (!graph.hasTask(project.absoluteProjectPath('artrunTest'))) return
        def (task, test) = ['artrunTest', 'test'].collect { project.tasks.getByName(it) }
        if (!jvmReader.doFirstOf(test) && test.onlyIf.specs.size() == 1) return
        task.notCompatibleWithConfigurationCache('it runs the onlyIf and doFirst blocks of the task test')
        def module = jvmReader.ofTask(test)
        task.module.set(project.provider { module.read(test, true) })
        task.onlyIf { test.onlyIf.isSatisfiedBy(test) && module.runDoFirst(test) }
    }
}

addAndroidTasks = { Project project, String kind ->
    def all = project.tasks.register('artrunTest', ArtrunOptions) { describe(it, 'the device tests of every variant') }
    androidReader.eachVariant(project, kind) { variant, tests, code ->
        if (kind != 'test' && !variant.hasProperty('androidTest') || tests != null && !tests.artifacts.respondsTo('forScope')) {
            // To find no tests would pass, and to throw here would stop every other task too.
            return all.configure { it.doFirst { throw new GradleException('artrunTest does not know this version of the Android Gradle plugin') } }
        }
        if (tests == null) return
        def task = register(project, "artrunTest${variant.name.capitalize()}", "the device tests of $variant.name")
        def read = androidReader.reader(project, variant, tests, code, task)
        task.configure {
            ['tests', 'serials', 'argumentLines'].each { name -> it[name].convention(all.get()[name]) }
            it.variant = variant.name
            it.module.set(project.provider(read))
            it.dependsOn { read().with { [apkFolders, utilityApks] } }
            it.testClasses.from({ -> read().testClasses })
        }
        all.configure { it.dependsOn(task) }
    }
}
