package dev.weft.runtime;

/**
 * The compiler adds this interface, in place of {@link WovenLambda}, to a lambda or method reference whose type lets it
 * suspend but whose code never does. Plain code may call it at no extra cost.
 *
 * <p>It claims no strand. An offer that is made to it does no harm, since the {@link Carrier} lets another lambda claim
 * one only if the receiver is a {@code WovenLambda}.
 */
public interface PlainLambda {}
