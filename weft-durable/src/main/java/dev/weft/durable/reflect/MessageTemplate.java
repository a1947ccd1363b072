package dev.weft.durable.reflect;

import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works back from an exception's message to the arguments that its constructor wove into it, as in {@code super("Declined
 * with code " + code)}. The constructor is called with markers, and what stands in their places in the real message is
 * parsed.
 */
final class MessageTemplate {
    /** A type whose values can be told from their text. */
    private record Printable(IntFunction<Object> marker, Function<String, Object> parse) {}

    private static final int FIRST_NUMBER = 7_654_300;
    private static final Printable TEXT = new Printable(i -> "<" + (FIRST_NUMBER + i) + ">", text -> text);
    private static final Map<Class<?>, Printable> PRINTABLE = Map.of(
            String.class, TEXT,
            Object.class, TEXT,
            Integer.class, new Printable(i -> FIRST_NUMBER + i, Integer::valueOf),
            Long.class, new Printable(i -> (long) FIRST_NUMBER + i, Long::valueOf),
            Double.class, new Printable(i -> FIRST_NUMBER + i + 0.5, Double::valueOf),
            BigDecimal.class, new Printable(i -> BigDecimal.valueOf(FIRST_NUMBER + i), BigDecimal::new),
            UUID.class, new Printable(i -> new UUID(FIRST_NUMBER, i), UUID::fromString),
            Duration.class, new Printable(i -> Duration.ofSeconds(FIRST_NUMBER + i), Duration::parse));

    private MessageTemplate() {}

    static boolean isPrintable(Class<?> type) {
        return PRINTABLE.containsKey(Reflection.boxed(type));
    }

    /** The arguments, with a marker in place of each that is printable. */
    static @Nullable Object[] withMarkers(Constructor<?> constructor, @Nullable Object[] arguments) {
        @Nullable Object[] marked = arguments.clone();
        Class<?>[] types = constructor.getParameterTypes();
        for (int i = 0; i < marked.length; i++) {
            Printable printable = PRINTABLE.get(Reflection.boxed(types[i]));
            marked[i] = printable == null ? marked[i] : printable.marker.apply(i);
        }
        return marked;
    }

    /**
     * The arguments that would give {@code message}, by position, as far as they can be told.
     *
     * @param template the message that the constructor gives for {@code marked}
     */
    static Map<Integer, Object> arguments(
            Constructor<?> constructor, @Nullable Object[] marked, String template, String message) {
        Class<?>[] types = constructor.getParameterTypes();
        IntFunction<String> marker = i -> String.valueOf(marked[i]);
        List<Integer> shown = IntStream.range(0, types.length)
                .filter(i -> isPrintable(types[i]) && template.contains(marker.apply(i)))
                .boxed()
                .sorted(Comparator.comparingInt(i -> template.indexOf(marker.apply(i))))
                .toList();
        Map<Integer, Object> found = new HashMap<>();
        try {
            int at = shown.isEmpty() ? 0 : template.indexOf(marker.apply(shown.get(0)));
            for (int n = 0; n < shown.size(); n++) {
                int parameter = shown.get(n);
                boolean last = n == shown.size() - 1;
                String between = template.substring(
                        template.indexOf(marker.apply(parameter))
                                + marker.apply(parameter).length(),
                        last ? template.length() : template.indexOf(marker.apply(shown.get(n + 1))));
                int end = last ? message.length() - between.length() : message.indexOf(between, at);
                Printable printable = PRINTABLE.getOrDefault(Reflection.boxed(types[parameter]), TEXT);
                found.put(parameter, printable.parse.apply(message.substring(at, end)));
                at = end + between.length();
            }
            return found;
        } catch (RuntimeException doesNotFit) {
            return Map.of(); // The message came from another constructor.
        }
    }
}
