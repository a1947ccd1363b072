package dev.weft.compiler.model;

import java.util.Optional;

/** Tells the weaver about classes other than the one in hand. It reads symbols or bytes, and never loads a class. */
@FunctionalInterface
public interface Resolver {
    /** Describes the class with this internal name, such as {@code java/util/Map$Entry}. */
    Optional<ClassInfo> find(String internalName);

    /** What the source says of a {@code @Durable} method. Only a resolver inside javac can know. */
    default Optional<DurableMethod> durable(String owner, String name, String descriptor) {
        return Optional.empty();
    }
}
