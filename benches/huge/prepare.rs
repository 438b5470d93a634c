//! Fills a workload's folder: `lib` with its jars and `classes` with its own code.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::process::{Result, class_path, output_of};
use crate::workload::{self, Workload};

const FIELD_COUNT: usize = 1000;
const FIELD_TYPES: [&str; 5] = ["int32", "string", "int64", "double", "bool"];

/// Does nothing if the folder was prepared from the same sources.
pub fn prepare(workload: &Workload, folder: &Path) -> Result<()> {
    let base_class = workload::sources().join("Workload.java");
    let sources = fs::read_to_string(&workload.source)? + &fs::read_to_string(&base_class)?;
    let stamp = folder.join("prepared-from.txt");
    if fs::read_to_string(&stamp).is_ok_and(|earlier| earlier == sources) {
        return Ok(());
    }

    eprintln!("preparing {}", workload.name);
    fs::write(&stamp, "")?;
    for part in ["lib", "classes", "generated"] {
        remove_folder(&folder.join(part))?;
    }
    fetch(workload, folder)?;
    if workload.protoc.is_some() {
        generate_message(folder)?;
    }
    output_of(
        javac(folder, "classes")
            .arg(&base_class)
            .arg(&workload.source),
    )?;
    fs::write(stamp, sources)?;
    Ok(())
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

fn javac(folder: &Path, destination: &str) -> Command {
    let mut command = Command::new("javac");
    command.current_dir(folder);
    command.args(["--release", "11", "-encoding", "UTF-8", "-proc:none"]);
    command.args(["-cp", &class_path("lib"), "-d", destination]);
    command
}

fn fetch(workload: &Workload, folder: &Path) -> Result<()> {
    let mut items = String::new();
    for jar in &workload.jars {
        items += &artifact_item(jar, "<outputDirectory>lib</outputDirectory>")?;
    }
    if let Some(version) = &workload.protoc {
        items += &artifact_item(
            &format!("com.google.protobuf:protoc:{version}:{}", protoc_platform()),
            "<type>exe</type><outputDirectory>generated</outputDirectory>\
             <destFileName>protoc.exe</destFileName>",
        )?;
    }
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion>\
         <groupId>bench</groupId><artifactId>workload</artifactId><version>1</version>\
         <build><plugins><plugin>\
         <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>\
         <configuration><artifactItems>{items}</artifactItems></configuration>\
         </plugin></plugins></build></project>"
    );
    fs::write(folder.join("pom.xml"), pom)?;
    let maven = if cfg!(windows) { "mvn.cmd" } else { "mvn" };
    let arguments = ["--batch-mode", "--quiet", "dependency:copy"];
    output_of(Command::new(maven).current_dir(folder).args(arguments))?;
    Ok(())
}

fn artifact_item(coordinates: &str, settings: &str) -> Result<String> {
    let mut item = String::new();
    let tags = ["groupId", "artifactId", "version", "classifier"];
    for (tag, value) in tags.iter().zip(coordinates.split(':')) {
        write!(item, "<{tag}>{value}</{tag}>")?;
    }
    Ok(format!("<artifactItem>{item}{settings}</artifactItem>"))
}

fn protoc_platform() -> String {
    let system = if OS == "macos" { "osx" } else { OS };
    let processor = if ARCH == "aarch64" { "aarch_64" } else { ARCH };
    format!("{system}-{processor}")
}

/// Makes `lib/wide.jar`, with protoc's classes for one very wide message.
fn generate_message(folder: &Path) -> Result<()> {
    let mut schema = String::from("syntax = \"proto3\";\npackage wide;\nmessage Row {\n");
    for number in 1..=FIELD_COUNT {
        let field_type = FIELD_TYPES[number % FIELD_TYPES.len()];
        writeln!(schema, "  {field_type} field{number} = {number};")?;
    }
    schema += "}\n";
    let generated = folder.join("generated");
    fs::write(generated.join("wide.proto"), schema)?;

    let protoc = generated.join("protoc.exe");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(&protoc, fs::Permissions::from_mode(0o755))?;
    }
    let arguments = ["--java_out=.", "wide.proto"];
    output_of(Command::new(protoc).current_dir(&generated).args(arguments))?;
    output_of(javac(folder, "generated/classes").arg("generated/wide/Wide.java"))?;
    let arguments = ["cf", "lib/wide.jar", "-C", "generated/classes", "."];
    output_of(Command::new("jar").current_dir(folder).args(arguments))?;
    Ok(())
}
