package workload.script;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The procedures that every script starts with. */
final class Library {
  private final Scope scope = new Scope(null);

  private Library() {}

  static Scope newScope() {
    Library library = new Library();
    library.defineArithmetic();
    library.defineLists();
    library.define("fail", arguments -> {
      throw new ScriptException(arguments.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    });
    return library.scope;
  }

  private void defineArithmetic() {
    binary("+", (a, b) -> number(a) + number(b));
    binary("-", (a, b) -> number(a) - number(b));
    binary("*", (a, b) -> number(a) * number(b));
    binary("/", (a, b) -> number(a) / divisor(b));
    binary("%", (a, b) -> number(a) % divisor(b));
    binary("<", (a, b) -> number(a) < number(b));
    binary("=", Object::equals);
  }

  private void defineLists() {
    define("list", arguments -> arguments);
    define("size", arguments -> (long) list(arguments.get(0)).size());
    define("join", arguments -> {
      List<Object> joined = new ArrayList<>();
      for (Object part : arguments) joined.addAll(list(part));
      return joined;
    });
    binary("at", (items, index) -> {
      try {
        return list(items).get((int) number(index));
      } catch (IndexOutOfBoundsException error) {
        throw new ScriptException(items + " has no item " + index);
      }
    });
    binary("range", (from, to) -> LongStream.range(number(from), number(to)).boxed().collect(Collectors.toList()));
    binary("map", (items, function) ->
        list(items).stream().map(item -> procedure(function).call(List.of(item))).collect(Collectors.toList()));
    binary("keep", (items, test) -> {
      List<Object> kept = new ArrayList<>(list(items));
      kept.removeIf(item -> !Boolean.TRUE.equals(procedure(test).call(List.of(item))));
      return kept;
    });
  }

  private void define(String name, Procedure procedure) {
    scope.define(name, procedure);
  }

  private void binary(String name, BiFunction<Object, Object, Object> operation) {
    define(name, arguments -> operation.apply(arguments.get(0), arguments.get(1)));
  }

  static Procedure procedure(Object value) {
    if (value instanceof Procedure) return (Procedure) value;
    throw new ScriptException(value + " is not a procedure");
  }

  private static List<?> list(Object value) {
    if (value instanceof List) return (List<?>) value;
    throw new ScriptException(value + " is not a list");
  }

  private static long number(Object value) {
    if (value instanceof Long) return (Long) value;
    throw new ScriptException(value + " is not a number");
  }

  private static long divisor(Object value) {
    if (number(value) == 0) throw new ScriptException("division by zero");
    return number(value);
  }
}
