// Turns the events of `artrun test --reporter json` into Gradle's test events.
import java.time.Duration
import java.time.Instant
import org.gradle.api.tasks.testing.TestOutputEvent.Destination

class ArtrunReport {
    private static final int MAX_FRAMES = 30
    private static final List<String> FAILING = ['failed', 'crashed', 'timed-out', 'not-run']

    /** Makes the root of the tree. A run that ends before it has a plan gets none. */
    Closure<GroupTestEventReporter> makeRoot
    /** The run's last event, once it has come. */
    Map finished

    private GroupTestEventReporter root
    private Map run
    /** All stay open to the end, since a class may be resumed, retried or moved to another device. */
    private final Map<String, Map> classes = [:]

    void onEvent(Map event) {
        switch (event.type) {
            case 'run-started':
                run = event
                root = makeRoot()
                root.started(Instant.now())
                break
            case 'class-started':
                classNamed(event.className)
                break
            case 'test-finished':
                addResult(event.result)
                break
            case 'class-finished':
                def owner = classNamed(event.className)
                owner.end = Instant.now()
                addOutput(owner.group, owner.end, event)
                break
            case 'log':
                def group = event.test ? classNamed(event.test.className).group : root
                if (group != null) addOutput(group, Instant.now(), [log: event.entries])
                break
            case 'run-finished':
                finished = event
                break
        }
    }

    /** With a `problem`, this throws as Gradle's own test task does, if there is a report to point to. */
    void close(String problem) {
        if (root == null) return
        classes.values().each { Map owner ->
            owner.hasFailed ? owner.group.failed(owner.end) : owner.group.succeeded(owner.end)
            owner.group.close()
        }
        problem == null ? root.succeeded(Instant.now()) : root.failed(Instant.now(), problem)
        root.close()
    }

    private Map classNamed(String name) {
        classes.computeIfAbsent(name) {
            def group = root.reportTestGroup(name)
            def now = Instant.now()
            group.started(now)
            [group: group, end: now, hasFailed: false]
        }
    }

    private void addResult(Map result) {
        def owner = classNamed(result.className)
        def where = [run.eachDevice ? result.device : null, result.repetition ? "repetition $result.repetition" : null]
        def suffix = where.findAll().collect { " ($it)" }.join('')
        def test = owner.group.reportTest(result.name + suffix, (result.displayName ?: result.name) + suffix)
        Instant end = owner.end = Instant.now()
        test.started(end - Duration.ofNanos((result.durationMs * 1e6) as long))

        List<Map> earlier = result.earlierAttempts ?: []
        earlier.eachWithIndex { attempt, index ->
            test.output(end, Destination.StdErr, "attempt ${index + 1}: ${messageOf(attempt)}\n${detailsOf(attempt)}\n")
        }
        addOutput(test, end, result)
        def problem = result.verdict in FAILING ? result : result.verdict == 'passed' && run.failOnFlaky && earlier ? earlier.last() : null
        if (problem != null) {
            owner.hasFailed = true
            test.failed(end, inert((problem.is(result) ? '' : 'flaky: ') + messageOf(problem)), inert(detailsOf(problem)))
        } else if (result.verdict == 'passed') {
            test.succeeded(end)
        } else {
            // Gradle's API takes no reason for a skip.
            test.output(end, Destination.StdOut, messageOf(result) + '\n')
            test.skipped(end)
        }
        test.close()
    }

    private static void addOutput(TestEventReporter reporter, Instant time, Map source) {
        if (source.stdout) reporter.output(time, Destination.StdOut, source.stdout)
        if (source.stderr) reporter.output(time, Destination.StdErr, source.stderr)
        if (source.log) reporter.output(time, Destination.StdOut, source.log.collect { "$it.level $it.tag: $it.message\n" }.join(''))
    }

    private static String messageOf(Map attempt) {
        def thrown = attempt.verdict == 'failed' ? attempt.failures?.find() : null
        if (thrown) return [thrown.type, thrown.message].findAll().join(': ')
        def verdict = attempt.verdict.replace('-', ' ')
        def reason = attempt.known ? "known failure: $attempt.known.reason" : attempt.reason
        reason?.startsWith(verdict) ? reason : [verdict, reason].findAll().join(': ')
    }

    private static String detailsOf(Map attempt) {
        List<Map> frames = attempt.crash?.frames ?: []
        def hint = (attempt.crash ?: attempt.hang)?.diagnosis?.hint
        [
            attempt.failures?.any { it.trace.startsWith(it.type) } ? null : messageOf(attempt),
            attempt.crash?.abortMessage,
            *frames.take(MAX_FRAMES).collect { "\tat ${frameText(it)}" },
            frames.size() > MAX_FRAMES ? "\t... ${frames.size() - MAX_FRAMES} more" : null,
            hint ? "hint: $hint" : null,
            attempt.crashReport ? "full report: $attempt.crashReport" : null,
            attempt.threads,
            *(attempt.failures ?: []).collectMany { [it.trace, it.hint ? "hint: $it.hint" : null] },
        ].findAll().collect { it.replaceFirst(/\n$/, '') }.join('\n')
    }

    private static String frameText(Map frame) {
        def place = frame.source ? frame.source.last() : frame
        "${frame.demangled ?: frame.symbol ?: frame.pc ?: '?'}(${[place.file, place.line].findAll().join(':')})"
    }

    /** Gradle prints a failure as it is, and a test's text must not steer a terminal or become a workflow command. */
    private static String inert(String text) {
        def visible = text.replaceAll(/[\p{Cc}&&[^\t\n]]/) { String.format('\\' + 'u%04x', it.codePointAt(0)) }
        System.getenv('GITHUB_ACTIONS') == 'true' ? visible.replaceAll(/(?mU)^(\s*)::/, '$1\\\\::').replace('##[', '##\\[') : visible
    }
}

reportType = ArtrunReport
