package dev.weft.internal.stream.chain;

import dev.weft.runtime.PlainLambda;
import org.jspecify.annotations.Nullable;

/**
 * One place in a program where a function is given to an operator, known by the function's class.
 *
 * <p>The JIT profiles each call in a method once for the whole program. Every pipeline would share the one class of
 * {@code map}, whose calls to its function and to the next stage would see many targets and never be inlined. So a site
 * that is used often gets its own copy of each {@link Template} that it needs. A stage with no function, and the loop
 * that feeds a chain, use the site of the stage that follows them. The copies are therefore bounded by the program's
 * lambdas, and each is unloaded with its lambda.
 *
 * <p>Threads race on the fields without harm: a lost count delays a copy, and a prototype has no state.
 */
final class Site {
    /** A copy takes about as long to define as this many short runs do. */
    private static final int USES_BEFORE_COPYING = 500;

    private static final int TEMPLATES = Template.values().length;

    private static final ClassValue<Site> SITES = new ClassValue<>() {
        @Override
        protected Site computeValue(Class<?> type) {
            return new Site(PlainLambda.class.isAssignableFrom(type));
        }
    };

    /** Whether the function never suspends, so that plain code may call it. */
    final boolean isPlain;

    private final @Nullable Object[] copies = new Object[TEMPLATES];
    private int uses;

    private Site(boolean isPlain) {
        this.isPlain = isPlain;
    }

    static Site of(Class<?> type) {
        return SITES.get(type);
    }

    /** Has the site use copies from now on. */
    void markHot() {
        uses = USES_BEFORE_COPYING;
    }

    /** Makes a stage. The argument must be of the type that the template's class takes. */
    @SuppressWarnings("unchecked")
    <A, T extends @Nullable Object, R extends @Nullable Object> Sink<T> stage(
            Template template, A argument, Sink<R> next) {
        return ((Stage<A, T, R>) prototype(template)).create(this, argument, next);
    }

    Pump pump() {
        return (Pump) prototype(Template.PUMP);
    }

    @SuppressWarnings("EnumOrdinal") // Threads could not race on an EnumMap.
    private Object prototype(Template template) {
        Object copy = copies[template.ordinal()];
        if (copy != null) {
            return copy;
        }
        if (++uses < USES_BEFORE_COPYING) {
            return template.shared;
        }
        copy = template.copy();
        copies[template.ordinal()] = copy;
        return copy;
    }
}
