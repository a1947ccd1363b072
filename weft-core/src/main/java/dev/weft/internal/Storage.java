package dev.weft.internal;

import dev.weft.runtime.Frame;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/** What weft-durable needs of the package {@code dev.weft}, and users must not have. */
public interface Storage {
    /**
     * A generator or coroutine that is not running. The words for its kind and state go into snapshots.
     *
     * @param port its {@code out} or {@code self}
     * @param held the element that was yielded and not yet taken; of a primitive generator, its bits as a {@code Long}
     */
    record Stack(
            String kind,
            String state,
            Object port,
            @Nullable Frame top,
            @Nullable Object held) {}

    /** The implementation is package-private, beside what it reaches into. */
    static Storage access() {
        try {
            Constructor<?> constructor =
                    Class.forName("dev.weft.StepperStorage").getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Storage) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("weft-core is incomplete", e);
        }
    }

    /** Throws {@link IllegalArgumentException}, with the reason, if it is nothing that could be stored. */
    Stack inspect(Object coroutine);

    /**
     * Makes one that is done, for {@link #restore}.
     *
     * @throws IllegalArgumentException if there is no such kind
     */
    Object create(String kind);

    /** Throws {@link IllegalArgumentException} if the parts do not belong together. */
    void restore(Object created, String state, @Nullable Frame top, @Nullable Object held);

    /** A new {@code Cancelled}. */
    Error cancelled();
}
