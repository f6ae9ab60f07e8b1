package workload.script;

import java.util.ArrayList;
import java.util.List;

/** A script's syntax tree, which runs by virtual calls. */
abstract class Expression {
  abstract Object evaluate(Scope scope);

  static final class Constant extends Expression {
    private final Object value;

    Constant(Object value) {
      this.value = value;
    }

    @Override
    Object evaluate(Scope scope) {
      return value;
    }
  }

  static final class Variable extends Expression {
    final String name;

    Variable(String name) {
      this.name = name;
    }

    @Override
    Object evaluate(Scope scope) {
      return scope.get(name);
    }
  }

  static final class Definition extends Expression {
    private final String name;
    private final Expression value;

    Definition(String name, Expression value) {
      this.name = name;
      this.value = value;
    }

    @Override
    Object evaluate(Scope scope) {
      scope.define(name, value.evaluate(scope));
      return name;
    }
  }

  static final class Choice extends Expression {
    private final Expression condition;
    private final Expression then;
    private final Expression otherwise;

    Choice(Expression condition, Expression then, Expression otherwise) {
      this.condition = condition;
      this.then = then;
      this.otherwise = otherwise;
    }

    @Override
    Object evaluate(Scope scope) {
      return (Boolean.TRUE.equals(condition.evaluate(scope)) ? then : otherwise).evaluate(scope);
    }
  }

  static final class Lambda extends Expression {
    private final List<String> parameters;
    private final Expression body;

    Lambda(List<String> parameters, Expression body) {
      this.parameters = parameters;
      this.body = body;
    }

    @Override
    Procedure evaluate(Scope scope) {
      return arguments -> {
        if (arguments.size() != parameters.size()) throw new ScriptException("expected " + parameters + ", got " + arguments);
        Scope inner = new Scope(scope);
        for (int i = 0; i < arguments.size(); i++) inner.define(parameters.get(i), arguments.get(i));
        return body.evaluate(inner);
      };
    }
  }

  static final class Call extends Expression {
    private final Expression target;
    private final List<Expression> arguments;

    Call(Expression target, List<Expression> arguments) {
      this.target = target;
      this.arguments = arguments;
    }

    @Override
    Object evaluate(Scope scope) {
      Procedure procedure = Library.procedure(target.evaluate(scope));
      List<Object> values = new ArrayList<>(arguments.size());
      for (Expression argument : arguments) values.add(argument.evaluate(scope));
      return procedure.call(values);
    }
  }

  static final class Attempt extends Expression {
    private final Expression body;
    private final Expression handler;

    Attempt(Expression body, Expression handler) {
      this.body = body;
      this.handler = handler;
    }

    @Override
    Object evaluate(Scope scope) {
      try {
        return body.evaluate(scope);
      } catch (ScriptException error) {
        return Library.procedure(handler.evaluate(scope)).call(List.of(error.getMessage()));
      }
    }
  }
}
