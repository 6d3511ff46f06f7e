//! The commands on the serial port: `ping ADDRESS [COUNT]` and `stats`.

use crate::e1000::Card;
use crate::{net, serial};
use core::net::Ipv4Addr;

pub fn run(card: &mut Card) -> ! {
    let mut buffer = [0; 80];
    loop {
        serial::write(b"> ");
        let mut words = read_line(&mut buffer).split_whitespace();
        match (words.next(), words.next(), words.next()) {
            (None, ..) => {}
            (Some("ping"), Some(ip), count) => match (ip.parse(), count.unwrap_or("2").parse()) {
                (Ok(ip), Ok(count @ 1..)) => ping(card, ip, count),
                _ => println!("ping: give an IPv4 address, and a count from 1"),
            },
            (Some("stats"), None, _) => stats(card),
            _ => println!("commands: ping ADDRESS [COUNT], stats"),
        }
    }
}

fn ping(card: &mut Card, ip: Ipv4Addr, count: u16) {
    let received = net::resolve(card, ip.octets()).map_or(0, |mac| {
        (0..count)
            .filter(|&sequence| net::echo(card, mac, ip.octets(), sequence))
            .count()
    });
    let loss = 1000 - 1000 * received / usize::from(count);
    let (whole, tenths) = (loss / 10, loss % 10);
    println!("{count} packets transmitted, {received} received, {whole}.{tenths}% packet loss");
}

fn stats(card: &Card) {
    let (speed, errors) = (card.megabits(), card.count_errors());
    println!("{speed} Mb/s, {errors} errors since the last look");
}

fn read_line(buffer: &mut [u8]) -> &str {
    let mut length = 0;
    loop {
        match serial::read() {
            b'\r' | b'\n' => break,
            byte @ b' '..=b'~' if length < buffer.len() => {
                buffer[length] = byte;
                length += 1;
                serial::write(&[byte]);
            }
            _ => {}
        }
    }
    println!("");
    core::str::from_utf8(&buffer[..length]).unwrap_or_default()
}
