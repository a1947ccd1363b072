package dev.weft.integration;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Writes a random {@link Subject}. Every program compiles, because each variable starts assigned and each jump is
 * under an {@code if}; and ends, because loops are counted and calls spend fuel.
 */
final class RandomProgram {
    private static final int METHODS = 6;

    /** A Java type, and the method of {@code Probe} that suspends and returns a value of it. */
    private record Type(String name, String probe) {}

    private record Variable(String name, Type type) {}

    private record Method(String name, Type result, List<Variable> parameters, boolean isStatic) {}

    private static final Type BOOLEAN = new Type("boolean", "z");
    private static final Type INT = new Type("int", "i");
    private static final Type STRING = new Type("String", "str");
    private static final List<Type> NUMBERS = List.of(
            INT,
            new Type("byte", "b"),
            new Type("char", "c"),
            new Type("short", "s"),
            new Type("long", "l"),
            new Type("float", "f"),
            new Type("double", "d"));

    private final Random random;
    private final List<Method> methods = new ArrayList<>();
    private List<Variable> variables = new ArrayList<>();
    /** The statements that may leave the place being written. */
    private List<Supplier<String>> jumps = new ArrayList<>();

    private int names;

    private RandomProgram(long seed) {
        random = new Random(seed);
    }

    static String source(long seed) {
        return new RandomProgram(seed).program();
    }

    private String program() {
        var members = new StringBuilder();
        var calls = new StringBuilder();
        for (Type type : NUMBERS) {
            members.append("static %1$s[] %1$ss = {1, 2};\n".formatted(type.name()));
        }
        for (int n = 0; n < METHODS; n++) {
            members.append(method());
            variables.clear();
            calls.append("fuel = 20;\ntry { log(%s); } catch (RuntimeException e) { log(e.getClass()); }\n"
                    .formatted(call(methods.get(n), 0)));
        }
        return """
                import static probe.Probe.*;
                import dev.weft.Suspends;

                public class Generated {
                record Pair(Object left, Object right) {}
                record Resource(int id) implements AutoCloseable { public void close() { log("close", id); } }
                interface Step<T> { @Suspends T get(); }
                static final Generated self = new Generated();
                static int fuel;
                static String cut(Object o) { return Integer.toHexString(String.valueOf(o).hashCode()); }
                %s
                @Suspends static void run() {
                pause("start");
                %s}
                }
                """.formatted(members, calls);
    }

    private String method() {
        Type result = type();
        variables = new ArrayList<>();
        for (int n = random.nextInt(4); n > 0; n--) {
            variables.add(new Variable(fresh("p"), type()));
        }
        var method = new Method(fresh("m"), result, List.copyOf(variables), random.nextBoolean());
        methods.add(method);
        jumps = new ArrayList<>(List.of(() -> "return " + expression(result, 1) + ";"));
        String parameters =
                variables.stream().map(v -> v.type().name() + " " + v.name()).collect(Collectors.joining(", "));
        return "@Suspends %s%s %s(%s) {\nif (--fuel < 0) return %s;\n%s%sreturn %s;\n}\n"
                .formatted(
                        method.isStatic() ? "static " : "",
                        result.name(),
                        method.name(),
                        parameters,
                        literal(result),
                        statements(3),
                        statements(2),
                        expression(result, 2));
    }

    private String statements(int depth) {
        var text = new StringBuilder();
        for (int n = 1 + random.nextInt(3); n > 0; n--) {
            text.append(depth > 0 && random.nextBoolean() ? compound(depth - 1) : simple())
                    .append('\n');
        }
        return text.toString();
    }

    private String block(int depth, String... extraJumps) {
        List<Variable> outerVariables = new ArrayList<>(variables);
        List<Supplier<String>> outerJumps = new ArrayList<>(jumps);
        for (String jump : extraJumps) {
            jumps.add(() -> jump);
        }
        String body = statements(depth);
        variables = outerVariables;
        jumps = outerJumps;
        return "{\n" + body + "}";
    }

    private String simple() {
        Type type = type();
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> {
                String value = expression(type, 2);
                variables.add(new Variable(fresh("v"), type));
                yield "%s %s = %s;"
                        .formatted(
                                type.name(), variables.get(variables.size() - 1).name(), value);
            }
            case 3 -> variables.isEmpty() ? "pause(0);" : assignment(pick(variables), 2) + ";";
            case 4 ->
                "if (%s) %s"
                        .formatted(
                                expression(BOOLEAN, 1),
                                jumps.isEmpty() ? "pause(1);" : pick(jumps).get());
            case 5 ->
                "if (%s && %s) fail(new %s());".formatted(expression(BOOLEAN, 1), expression(BOOLEAN, 0), exception());
            case 6 ->
                "log(%s);"
                        .formatted(variables.stream()
                                .filter(v -> random.nextBoolean())
                                .map(v -> "(Object) " + v.name())
                                .collect(Collectors.joining(", ")));
            default -> "log(0, %s);".formatted(expression(type, 3));
        };
    }

    private String compound(int depth) {
        String name = fresh("k");
        String[] loopJumps = {"break " + name + ";", "continue " + name + ";"};
        return switch (random.nextInt(10)) {
            case 0 -> "if (%s) %s else %s".formatted(expression(BOOLEAN, 2), block(depth), block(depth));
            case 1 -> "%1$s: for (int %1$s = 0; %1$s < i(2); %1$s++) %2$s".formatted(name, block(depth, loopJumps));
            case 2 ->
                "long %1$s = 0; %1$s: do %2$s while (++%1$s < 3 && %3$s);"
                        .formatted(name, block(depth, loopJumps), expression(BOOLEAN, 1));
            case 3 ->
                "%1$s: for (var %1$s : %2$ss) { log(%1$s); %3$s }"
                        .formatted(name, pick(NUMBERS).name(), block(depth, loopJumps));
            case 4 -> name + ": " + block(depth, loopJumps[0]);
            case 5 ->
                "switch (%s & 3) { case 0: %s case 1: %s break; default: %s }"
                        .formatted(expression(INT, 1), block(depth, "break;"), block(depth), block(depth));
            case 6 -> "try %s finally %s".formatted(block(depth), block(0));
            case 7 -> "try (var %s = new Resource(%s)) %s".formatted(name, expression(INT, 1), block(depth));
            default ->
                "try %2$s catch (%3$s %1$s) %4$s catch (RuntimeException %1$s) { %5$s log(%1$s.getClass()); }"
                        .formatted(name, block(depth), exception(), block(depth), block(0));
        };
    }

    private String expression(Type type, int depth) {
        if (depth == 0) {
            List<Variable> fitting =
                    variables.stream().filter(v -> v.type().equals(type)).toList();
            String leaf = fitting.isEmpty() || random.nextInt(4) == 0
                    ? literal(type)
                    : pick(fitting).name();
            return random.nextInt(3) == 0 ? type.probe() + "(" + leaf + ")" : leaf;
        }
        int less = depth - 1;
        return switch (random.nextInt(12)) {
            case 0, 1 -> type.probe() + "(" + expression(type, less) + ")";
            case 2 ->
                "(%s ? %s : %s)".formatted(expression(BOOLEAN, less), expression(type, less), expression(type, less));
            case 3 ->
                methods.stream()
                        .filter(m -> m.result().equals(type))
                        .findFirst()
                        .map(m -> call(m, less))
                        .orElseGet(() -> expression(type, less));
            case 4 ->
                variables.stream()
                        .filter(v -> v.type().equals(type))
                        .findFirst()
                        .map(v -> "(" + assignment(v, less) + ")")
                        .orElseGet(() -> expression(type, less));
            case 5 -> switchExpression(type, less);
            case 6 -> expression(type, 0);
            default -> operation(type, less);
        };
    }

    private String operation(Type type, int depth) {
        if (type.equals(BOOLEAN)) {
            return random.nextBoolean()
                    ? binary(expression(BOOLEAN, depth), List.of("&&", "||", "^"), expression(BOOLEAN, depth))
                    : binary(
                            expression(pick(NUMBERS), depth),
                            List.of("<", ">=", "!="),
                            expression(pick(NUMBERS), depth));
        }
        if (type.equals(STRING)) {
            return switch (random.nextInt(4)) {
                case 0 -> "cut(\"\" + %s + %s)".formatted(expression(type(), depth), expression(type(), depth));
                case 1 -> "cut(new Pair(%s, %s))".formatted(expression(type(), depth), expression(type(), depth));
                case 2 -> "cut(%s)".formatted(call(pick(methods), depth));
                default -> lambda(depth);
            };
        }
        if (random.nextInt(4) == 0) {
            return "(%ss[%s & 1] += %s)"
                    .formatted(type.name(), expression(INT, depth), expression(pick(NUMBERS), depth));
        }
        return "((%s) %s)"
                .formatted(
                        type.name(),
                        binary(
                                expression(pick(NUMBERS), depth),
                                List.of("+", "-", "*", "+", "/"),
                                expression(pick(NUMBERS), depth)));
    }

    /** It holds no {@code try}: javac itself crashes on some of those. */
    private String switchExpression(Type type, int depth) {
        List<Supplier<String>> outerJumps = jumps;
        jumps = new ArrayList<>();
        String text = "(switch (%s & 3) { case 0 -> %s; case 1 -> { %s yield %s; } default -> %s; })"
                .formatted(
                        expression(INT, depth),
                        expression(type, depth),
                        block(0),
                        expression(type, depth),
                        expression(type, 0));
        jumps = outerJumps;
        return text;
    }

    /** It captures nothing, as no variable here is sure to be effectively final. */
    private String lambda(int depth) {
        List<Variable> outerVariables = variables;
        List<Supplier<String>> outerJumps = jumps;
        variables = new ArrayList<>();
        jumps = new ArrayList<>();
        String text = "((Step<String>) () -> { %s return %s; }).get()".formatted(block(0), expression(STRING, depth));
        variables = outerVariables;
        jumps = outerJumps;
        return text;
    }

    private String assignment(Variable target, int depth) {
        String operator = NUMBERS.contains(target.type()) ? pick(List.of("=", "+=", "*=")) : "=";
        return target.name() + " " + operator + " " + expression(target.type(), depth);
    }

    private String call(Method method, int depth) {
        return method.parameters().stream()
                .map(p -> expression(p.type(), depth))
                .collect(Collectors.joining(", ", (method.isStatic() ? "" : "self.") + method.name() + "(", ")"));
    }

    private String binary(String left, List<String> operators, String right) {
        return "(" + left + " " + pick(operators) + " " + right + ")";
    }

    private String literal(Type type) {
        return switch (type.name()) {
            case "boolean" -> String.valueOf(random.nextBoolean());
            case "String" -> random.nextInt(4) == 0 ? "((String) null)" : "\"" + fresh("s") + "\"";
            case "long" -> "(" + random.nextLong() + "L)";
            case "float", "double" -> "((%s) %s)".formatted(type.name(), random.nextGaussian());
            default -> "((%s) %d)".formatted(type.name(), random.nextInt());
        };
    }

    private Type type() {
        return random.nextInt(3) == 0 ? pick(List.of(BOOLEAN, STRING, STRING)) : pick(NUMBERS);
    }

    private String exception() {
        return pick(List.of("IllegalStateException", "ArithmeticException"));
    }

    private String fresh(String prefix) {
        return prefix + names++;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
