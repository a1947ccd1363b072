package dev.weft.internal.stream.chain;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;

/**
 * The classes that a {@link Site} may copy. A copy is a hidden class with the same bytes. Such a class cannot be named,
 * so a template has one constructor, and has no lambda, no suspending method, no use of another class's private
 * members, and no field or parameter of its own type.
 */
enum Template {
    MAP(FunctionStages.Mapping.class),
    FILTER(FunctionStages.Filtering.class),
    EACH(FunctionStages.Visiting.class),
    CONSUME(FunctionStages.Consuming.class),
    TRANSFORM(FunctionStages.Transforming.class),
    FOLD(FunctionStages.Folding.class),
    PAIR(FunctionStages.Pairing.class),
    SELECT(Stages.Selecting.class),
    BATCH(Stages.Batching.class),
    TAKE(Stages.Taking.class),
    FLAT_MAP(FunctionStages.Flattening.class),
    GUARDED(Stages.Guarded.class),
    PUMP(Pump.Loop.class);

    /** An instance of the class itself, which serves every site that has no copy. */
    @SuppressWarnings("ImmutableEnumChecker") // A prototype has no state.
    final Object shared;

    Template(Class<?> type) {
        shared = prototype(type);
    }

    /**
     * Returns an instance of a new copy of the class. Where classes cannot be read or defined at run time, as in a
     * native image, it returns the shared instance, which gives the same results.
     */
    Object copy() {
        Class<?> type = shared.getClass();
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return file == null
                    ? shared
                    : prototype(MethodHandles.lookup()
                            .defineHiddenClass(file.readAllBytes(), true)
                            .lookupClass());
        } catch (IOException | IllegalAccessException | LinkageError | UnsupportedOperationException unavailable) {
            return shared;
        }
    }

    /** An instance that only makes others, so its fields are null. */
    private static Object prototype(Class<?> type) {
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        try {
            return constructor.newInstance(new Object[constructor.getParameterCount()]);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }
}
