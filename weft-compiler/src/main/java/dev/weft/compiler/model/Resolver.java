package dev.weft.compiler.model;

import java.util.List;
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

    /**
     * A resolver to which a class that cannot be found is public and declares nothing. Libraries often name optional
     * dependencies, and code that needs an absent class never runs, so nothing in it suspends.
     */
    default Resolver toleratingAbsent() {
        return name -> find(name)
                .or(() -> Optional.of(
                        new ClassInfo(name, null, List.of(), false, true, false, ClassInfo.NOT_WOVEN, List.of())));
    }
}
