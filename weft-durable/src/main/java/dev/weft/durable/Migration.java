package dev.weft.durable;

import org.jspecify.annotations.Nullable;

/** Works out a local or field that a snapshot lacks, or has with another type, from the ones that it has. */
@FunctionalInterface
public interface Migration {
    /** The stored locals of one frame, or the stored fields of one object. */
    interface Stored {
        boolean has(String name);

        /**
         * A stored value; a primitive comes boxed.
         *
         * @throws java.util.NoSuchElementException if there is none of that name
         */
        @SuppressWarnings("TypeParameterUnusedInFormals")
        <T extends @Nullable Object> T get(String name);
    }

    @Nullable
    Object apply(Stored old);
}
