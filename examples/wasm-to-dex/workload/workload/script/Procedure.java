package workload.script;

import java.util.List;

/** A value that a script can call. */
interface Procedure {
  Object call(List<Object> arguments);
}
