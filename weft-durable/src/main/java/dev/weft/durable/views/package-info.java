/** What the JDK's wrappers, views and iterators are attached to, so that a snapshot can keep those links. */
@NullMarked
package dev.weft.durable.views;

import org.jspecify.annotations.NullMarked;
