#!/usr/bin/env bash
# Rebuilds the sample jars from src/. The committed ones come from JDK 17 and Kotlin 2.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() { find "src/$1" -name '*.java' -exec javac --release 8 -Xlint:-options "${@:2}" -d "$work/$1" {} +; }
pack() { jar --create --date 2024-01-01T00:00:00Z --file "$@"; }

compile app -g
pack app.jar --main-class com.acme.shop.Main -C "$work/app" .

compile text
mkdir -p "$work/text/META-INF/maven/com.acme/text"
printf 'groupId=com.acme\nartifactId=text\nversion=1.10\n' >"$work/text/META-INF/maven/com.acme/text/pom.properties"
pack text-1.10.jar -C "$work/text" .

mkdir -p "$work/war/WEB-INF/lib"
cp -r "$work/app" "$work/war/WEB-INF/classes"
cp text-1.10.jar "$work/war/WEB-INF/lib"
pack shop.war -C "$work/war" .

compile advice
kotlinc src/advice/com/acme/advice/*.kt -d "$work/advice"
pack advice.jar -C "$work/advice" .

compile before
pack mixers-1.jar -C "$work/before" .
compile after
pack mixers-2.jar -C "$work/after" .

mkdir "$work/generated"
java src/lexer/Generate.java >"$work/generated/Lexer.java"
javac --release 8 -Xlint:-options -d "$work/lexer" "$work/generated/Lexer.java" src/lexer/com/acme/lexer/Main.java
pack lexer.jar --main-class com.acme.lexer.Main -C "$work/lexer" .
