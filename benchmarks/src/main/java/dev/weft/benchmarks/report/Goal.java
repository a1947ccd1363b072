package dev.weft.benchmarks.report;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a benchmark of Weft, and gives it a line in the table of targets. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Goal {
    /** The work, in words. */
    String value();

    /** The least that the best peer's score, divided by this one, may be. */
    double times() default 1;

    /** The method to compare with, in place of the best peer. */
    String over() default "";

    /** The most that the score itself may be. When it is given, it replaces {@link #times}. */
    double atMost() default Double.POSITIVE_INFINITY;

    /** Whether an operation must allocate nothing. */
    boolean zeroBytes() default false;
}
