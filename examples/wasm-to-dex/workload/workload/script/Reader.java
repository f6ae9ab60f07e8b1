package workload.script;

import java.util.ArrayList;
import java.util.List;

/** Reads a small Lisp into a tree of expressions. */
final class Reader {
  private final String text;
  private int position;

  Reader(String text) {
    this.text = text;
  }

  boolean hasNext() {
    while (position < text.length() && text.charAt(position) == ' ') position++;
    return position < text.length();
  }

  Expression next() {
    if (take('(')) return form();
    if (take('\'')) return new Expression.Constant(word());
    String word = word();
    return Character.isDigit(word.charAt(0)) ? new Expression.Constant(Long.parseLong(word)) : new Expression.Variable(word);
  }

  private Expression form() {
    Expression head = next();
    switch (head instanceof Expression.Variable ? ((Expression.Variable) head).name : "") {
      case "def": return close(new Expression.Definition(word(), next()));
      case "if": return close(new Expression.Choice(next(), next(), next()));
      case "fn": return close(new Expression.Lambda(parameters(), next()));
      case "try": return close(new Expression.Attempt(next(), next()));
      default:
        List<Expression> arguments = new ArrayList<>();
        while (!take(')')) arguments.add(next());
        return new Expression.Call(head, arguments);
    }
  }

  private List<String> parameters() {
    expect('(');
    List<String> names = new ArrayList<>();
    while (!take(')')) names.add(word());
    return names;
  }

  private Expression close(Expression form) {
    expect(')');
    return form;
  }

  private String word() {
    if (!hasNext()) throw new ScriptException("the script ends too soon");
    int start = position;
    while (position < text.length() && " ()".indexOf(text.charAt(position)) < 0) position++;
    if (position == start) throw new ScriptException("expected a word at " + position);
    return text.substring(start, position);
  }

  private void expect(char mark) {
    if (!take(mark)) throw new ScriptException("expected " + mark + " at " + position);
  }

  private boolean take(char mark) {
    boolean found = hasNext() && text.charAt(position) == mark;
    if (found) position++;
    return found;
  }
}
