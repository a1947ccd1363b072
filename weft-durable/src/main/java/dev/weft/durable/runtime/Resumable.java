package dev.weft.durable.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The compiler puts this on a synthetic method that returns the {@code Code} of one {@code @Durable} method. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Resumable {
    String name();

    /** Its name in Java. */
    String method();

    int version();

    At[] points();

    /** For each transaction, the point before its arguments, from which it is tried again. It has the same label. */
    At[] retries();

    /** A suspension point at which the frame may be stored. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface At {
        int index();

        String label();

        /** The class or interface on which the call is made. */
        Class<?> receiver();

        /** Such as {@code Run.sleep}. */
        String callee();

        /** The call's first argument if that is a constant string, and otherwise empty. */
        String literal();

        /** The positions in {@link Resumable#points} of the calls that lie ahead, within one turn of each loop. */
        int[] ahead();

        /** The classes that a {@code catch} or {@code instanceof} of this method may test for after the call. */
        Class<?>[] tested();

        /** The descriptor of the call's type in source. */
        String result();

        Local[] locals();
    }

    /** A variable, or the position of a for-each loop. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Local {
        Kind kind();

        String name();

        /** As snapshots spell it. */
        String type();

        String descriptor();

        /** Its indices among the frame's references and primitives. */
        int[] fields();

        /** Whether the code may read it before it assigns it again. */
        boolean needed();
    }

    /** What a local's fields hold. */
    enum Kind {
        /** The value. */
        VARIABLE,
        /** The array, its length, and the index of the current element. */
        ARRAY_LOOP,
        /** The iterator, its source, and how many elements have been taken. */
        ITERABLE_LOOP
    }
}
