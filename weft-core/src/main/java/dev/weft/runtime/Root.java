package dev.weft.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a plain method that makes suspending calls, under the rules of {@link Frameless}. They run on the strand that
 * is its last parameter or, in an override of {@link Strand#start}, on {@code this}. Its caller must then test
 * {@link Strand#unwinding}.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Root {}
