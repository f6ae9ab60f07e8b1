package dev.artrun.shims;

import groovy.lang.GroovyObject;
import groovy.lang.GroovyRuntimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.codehaus.groovy.runtime.ScriptBytecodeAdapter;
import org.codehaus.groovy.runtime.callsite.CallSite;
import org.codehaus.groovy.runtime.callsite.CallSiteArray;

/** Makes Groovy's dynamic calls through its older call sites, since ART's method handles cannot link the newer ones. */
public final class GroovyCalls {
  // The flags of IndyInterface.
  private static final int SAFE_NAVIGATION = 1;
  private static final int THIS_CALL = 2;
  private static final int GROOVY_OBJECT = 4;
  private static final int SPREAD_CALL = 16;

  private static final Map<List<Object>, CallSiteArray> SITES = new ConcurrentHashMap<>();

  private GroovyCalls() {}

  /** `operands` are the receiver and then the arguments. */
  public static Object call(Class<?> sender, String kind, String name, int flags, Class<?> result, Object[] operands)
      throws Throwable {
    Object receiver = operands[0];
    if (kind.equals("cast")) return ScriptBytecodeAdapter.castToType(receiver, result);
    if (receiver == null && (flags & SAFE_NAVIGATION) != 0) return null;
    Object[] arguments = (flags & SPREAD_CALL) != 0 ? (Object[]) operands[1] : Arrays.copyOfRange(operands, 1, operands.length);
    List<Object> key = Arrays.asList(sender, kind, name, flags);
    // A site puts a better one in its own place as it learns the types.
    CallSite site = SITES.computeIfAbsent(key, unused -> new CallSiteArray(sender, new String[] {name})).array[0];
    boolean isGroovy = receiver instanceof GroovyObject;
    try {
      switch (kind) {
        case "init":
          return site.callConstructor(receiver, arguments);
        case "getProperty":
          return isGroovy && (flags & GROOVY_OBJECT) != 0 ? site.callGroovyObjectGetProperty(receiver) : site.callGetProperty(receiver);
        case "invoke":
          return isGroovy && (flags & THIS_CALL) != 0 ? site.callCurrent((GroovyObject) receiver, arguments) : site.call(receiver, arguments);
        default:
          throw new UnsupportedOperationException("artrun cannot make Groovy's dynamic call of the kind " + kind);
      }
    } catch (GroovyRuntimeException error) {
      throw ScriptBytecodeAdapter.unwrap(error);
    }
  }
}
