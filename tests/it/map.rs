//! Every byte is counted once.

use serde_json::Value;

use crate::fixtures::{class, classes_in};
use crate::run::{Scratch, sample};

fn sum(rows: &Value, column: &str) -> u64 {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[column].as_u64().unwrap())
        .sum()
}

#[test]
fn tables_add_up() {
    let jar = [&b"#!/bin/sh\n"[..], &sample("text-1.10.jar")].concat();
    let scratch = Scratch::new().with("x.jar", &jar);
    let class_bytes = classes_in(&sample("text-1.10.jar")).concat().len() as u64;
    let map = scratch.run("map x.jar --format json").json();
    let nodes = &scratch.run("map x.jar --format json --table nodes").json()["nodes"];
    for rows in [&map["node_types"], &map["packages"], nodes] {
        assert_eq!(sum(rows, "length"), class_bytes);
    }
    assert_eq!(
        sum(&map["sections"], "stored") + sum(&map["sections"], "overhead"),
        jar.len() as u64
    );
    let summary = &map["summary"][0];
    assert_eq!(
        [&summary["file_size"], &summary["nodes"]],
        [jar.len(), nodes.as_array().unwrap().len()]
    );
    assert_eq!(
        [
            sum(&map["reference_types"], "count"),
            sum(nodes, "references")
        ],
        [summary["references"].as_u64().unwrap(); 2]
    );
    assert!(map.get("nodes").is_none());
    assert_eq!(
        scratch.rows("map shop.war --table summary", "file_size"),
        [sample("shop.war").len().to_string()]
    );
}

/// The lengths follow from the class file format and the fixture's five names.
#[test]
fn nodes_of_a_minimal_class() {
    let scratch = Scratch::empty().with("A.class", class("A", &[("m", 3)]));
    assert_eq!(
        scratch
            .rows(
                "map A.class --table nodes",
                "offset,length,symbol,node_type"
            )
            .join("; "),
        "0 10 A class header; 10 4 A Utf8 constant; 14 3 A Class constant; 17 19 A Utf8 constant; 36 3 A Class constant; \
         39 7 A Utf8 constant; 46 4 A Utf8 constant; 50 6 A Utf8 constant; 56 8 A class declaration; 64 2 A list lengths; \
         66 2 A list lengths; 68 8 A.m()V method header; 76 14 A.m()V Code; 90 3 A.m()V bytecode; \
         93 4 A.m()V list lengths; 97 2 A list lengths"
    );
    assert_eq!(
        scratch.rows(
            "map A.class --table summary",
            "file_size,sections,symbols,references"
        ),
        ["99 1 2 0"]
    );
}

#[test]
fn debug_information_is_the_debug_attributes() {
    let map = Scratch::new().run("map app.jar --format json").json();
    let names = [
        "LineNumberTable",
        "LocalVariableTable",
        "LocalVariableTypeTable",
        "SourceFile",
    ];
    let is_debug = |row: &&Value| names.iter().any(|name| row["node_type"] == *name);
    let debug: Value = map["node_types"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_debug)
        .cloned()
        .collect();
    assert_eq!(sum(&map["packages"], "debug_length"), sum(&debug, "length"));
    assert_eq!(map["top_references"][0]["method"], "parse");
}
