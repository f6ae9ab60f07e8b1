package workload.script;

/** Runs some scripts, and reports the value of each one's last expression, or its fault. */
public final class Samples {
  private static final String[] SCRIPTS = {
    "(def fib (fn (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))) (map (range 0 10) fib)",
    "(def power (fn (base n) (if (= n 0) 1 (* base (power base (- n 1)))))) (list (power 3 39) (power 7 50))",
    "(def sort (fn (items) (if (< (size items) 2) items ((fn (pivot) (join"
        + " (sort (keep items (fn (x) (< x pivot)))) (list pivot) (sort (keep items (fn (x) (< pivot x))))))"
        + " (at items 0)))))"
        + " (sort (map (range 1 30) (fn (n) (% (* n 7919) 101))))",
    "(def prime (fn (n d) (if (< n (* d d)) (= 0 0) (if (= 0 (% n d)) (= 0 1) (prime n (+ d 1))))))"
        + " (keep (range 2 60) (fn (n) (prime n 2)))",
    "(def twice (fn (f) (fn (x) (f (f x))))) ((((twice twice) twice) (fn (n) (+ n 3))) 1)",
    "(def sink (fn (n) (if (= n 0) (fail 'bottom 'reached) (+ 1 (sink (- n 1))))))"
        + " (try (try (sink 20) (fn (why) (fail why 'twice))) list)",
    "(map (list (fn () (/ 1 0)) (fn () (at (list 1 2) 2)) (fn () (+ 1 'π)) (fn () (7)) (fn (x) x) (fn () nothing))"
        + " (fn (risk) (try (risk) (fn (why) why))))",
    "(if (< 1 2) 3",
  };

  private Samples() {}

  public static void run(StringBuilder out) {
    for (String script : SCRIPTS) {
      try {
        out.append(evaluate(script));
      } catch (ScriptException error) {
        out.append("error: ").append(error.getMessage());
      } finally {
        out.append('\n');
      }
    }
  }

  private static Object evaluate(String script) {
    Scope scope = Library.newScope();
    Object value = null;
    for (Reader reader = new Reader(script); reader.hasNext(); ) value = reader.next().evaluate(scope);
    return value;
  }
}
