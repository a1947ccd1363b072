package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A run that another has {@linkplain Run#spawn spawned}. It can be stored, so its parent may keep it for as long as it likes.
 *
 * @param id the child's id, which the engine's methods take as they do any other
 * @param <T> the type of its result
 */
@SuppressWarnings("UnusedTypeParameter") // It gives the type of what a join returns.
public record Child<T extends @Nullable Object>(String id) {
    public Child {
        requireNonNull(id, "id");
    }
}
