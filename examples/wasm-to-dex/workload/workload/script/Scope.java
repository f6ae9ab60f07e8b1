package workload.script;

import java.util.HashMap;
import java.util.Map;

/** The variables of one call, and the scope in which its function was written. */
final class Scope {
  private final Map<String, Object> variables = new HashMap<>();
  private final Scope outer;

  Scope(Scope outer) {
    this.outer = outer;
  }

  Object define(String name, Object value) {
    variables.put(name, value);
    return value;
  }

  Object get(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      Object value = scope.variables.get(name);
      if (value != null) return value;
    }
    throw new ScriptException(name + " is not defined");
  }
}
